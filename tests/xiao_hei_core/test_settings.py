import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import load_settings


def test_a_flag_beats_a_variable_which_beats_the_file(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("XIAO_HEI_VLM_TICK_HZ=3\nXIAO_HEI_RESPONDER=dummy\nXIAO_HEI_ROBOT_RADIUS_M=0.3\n")
    monkeypatch.setenv("XIAO_HEI_VLM_TICK_HZ", "4")
    monkeypatch.setenv("XIAO_HEI_ROBOT_RADIUS_M", "0.4")
    settings = load_settings(robot_radius_m=0.5)
    assert (settings.responder, settings.vlm_tick_hz, settings.robot_radius_m) == ("dummy", 4, 0.5)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / ".env").write_bytes('export XIAO_HEI_RESPONDER = "dummy"  # café\r\n'.encode("utf-8-sig"))
    assert load_settings().responder == "dummy"


def test_a_file_in_another_encoding_is_named(tmp_path):
    (tmp_path / ".env").write_bytes("XIAO_HEI_RESPONDER=dummy\n".encode("utf-16"))
    with pytest.raises(InputError, match=r"\.env.*UTF-8"):
        load_settings()


@pytest.mark.parametrize(
    ("name", "value", "cure"),
    [
        ("EXPLORATION_STRATEGY", "spiral", "frontier"),
        ("DETECTER", "owlvit", "XIAO_HEI_DETECTOR"),
        ("DETECTOR", "detr", "hf:NAME"),
        ("DETECTOR", "hf:", "hf:NAME"),
        ("VLM_TICK_HZ", "nan", "finite"),
    ],
)
def test_a_bad_setting_is_named_with_its_cure(monkeypatch, name, value, cure):
    monkeypatch.setenv(f"XIAO_HEI_{name}", value)
    with pytest.raises(InputError, match=f"{name}.*{cure}"):
        load_settings()
