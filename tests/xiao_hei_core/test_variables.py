"""`.env` and the environment as people mistype them: a keep-out zone is applied, or the start is refused by name."""

from pathlib import Path

import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import load_settings
from xiao_hei_eval.worker_settings import arrived, as_environment, travelling

KEY = "XIAO_HEI_KEEP_OUT_ZONES"
MAT, STAIRS, POND = (f"[[{x}, 0], [{x + 1}, 0], [{x}, 1]]" for x in (1, 4, 7))


def zones(**overrides):
    """Each by where it begins."""
    return sorted(zone[0][0] for zone in load_settings(**overrides).keep_out_zones)


@pytest.mark.parametrize(
    "saved",
    [
        f"{KEY}={MAT}\n{KEY}={STAIRS}",
        f"{KEY}={MAT}\n{KEY}=\n{KEY.lower()}='{STAIRS}'\n{KEY}=[]",
        f'\ufeffexport {KEY} = "[{MAT},\r\n  {STAIRS}]"  # the mat, and the stairs\r\n',
        f"{KEY}={MAT}, {STAIRS}\n{KEY}={MAT}",
        f'CERTIFICATE="a\nb"\nCACHE_DIR=/var\nTIME_ZONE=UTC\nPASSED_ON\nA=1\nA=2\n{KEY}=[{MAT}, {STAIRS}]',
    ],
    ids=range(5),
)
def test_every_zone_in_the_file_is_applied(saved):
    Path(".env").write_bytes(saved.encode())
    assert zones() == [1, 4]


def test_zones_from_every_source_add_up(monkeypatch):
    Path(".env").write_text(f"{KEY}={MAT}")
    monkeypatch.setenv(KEY, STAIRS)
    assert zones(keep_out_zones=[POND, MAT]) == [1, 4, 7]
    assert zones(keep_out_zones="[]") == [1, 4]


def test_a_job_for_another_home_takes_no_zone_from_its_workers_file(monkeypatch):
    elsewhere = load_settings()
    Path(".env").write_text(f"{KEY}={MAT}")
    assert arrived(travelling(elsewhere)).keep_out_zones == ()
    monkeypatch.setenv(KEY, as_environment(elsewhere)[KEY])
    assert zones() == []


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (f"KEEP_OUT_ZONES={MAT}", f"line 1: KEEP_OUT_ZONES .*use {KEY}$"),
        (f"{KEY}={MAT}\n\nkeepout_zones={STAIRS}", f"line 3: KEEPOUT_ZONES .*use {KEY}$"),
        (f"XIAOHEI_KEEP_OUT_ZONES={MAT}", f"use {KEY}$"),
        (f"NO_GO_AREAS={MAT}", f"use {KEY}$"),
        (f"XIAO_HEI_KEEP_OUT={MAT}", f"use {KEY}$"),
        (f'{KEY}="{MAT}', f"line 1: {KEY} .*close each quote"),
        (f"A=1\n\nNAME='Kim\n{KEY}={MAT}\n", "line 3: NAME .*quote"),
        (f'NAME="Kim\n{KEY}="{MAT}"\n', f"line 1: NAME takes in {KEY}"),
        (f'NAME="Kim\n{KEY}={MAT}\nHEIGHT=6"\n', f"line 1: NAME takes in {KEY}"),
        (f"NAME=Kim{KEY}={MAT}", f"NAME takes in {KEY}"),
        (f"{KEY}: {MAT}", f"line 1: {KEY} cannot be read"),
        (f"{KEY}=\n{MAT.replace(' ', '')}", "line 2: it cannot be read"),
        (f"{KEY}={MAT}\n{STAIRS}", "line 2: it cannot be read"),
        (f'{KEY}="{MAT},  # the mat\n{STAIRS}"', f"line 1: {KEY}=.*write polygons"),
        (f"{KEY}=${{UNSET}}", f"line 1: {KEY}=.*write polygons"),
        ("ROBOT_RADIUS=0.3", "ROBOT_RADIUS lacks the prefix; use XIAO_HEI_ROBOT_RADIUS_M$"),
        ("XIAO_HEI_ROBOT_RADIUS=0.3", "use XIAO_HEI_ROBOT_RADIUS_M$"),
        ("XIAO-HEI-RESPONDER=dummy", "use XIAO_HEI_RESPONDER$"),
        ("XIAO_HEI_ROBOT_RADIUS_M=0.3\nXIAO_HEI_ROBOT_RADIUS_M=0.2", "line 2: .*twice, here and on line 1"),
        ("A=1\n" * 5000, "over 2000 lines"),
    ],
    ids=range(20),
)
def test_what_would_be_passed_over_is_refused_by_name(saved, said):
    Path(".env").write_text(saved)
    with pytest.raises(InputError, match=said):
        load_settings()


@pytest.mark.parametrize("name", ["KEEP_OUT_ZONES", "XIAOHEI_KEEP_OUT_ZONES", "XIAO_HEI_KEEPOUT_ZONES"])
def test_a_misnamed_variable_is_refused(name, monkeypatch):
    monkeypatch.setenv(name, MAT)
    with pytest.raises(InputError, match=f"{name}.*use {KEY}$"):
        load_settings()


def test_other_programs_variables_are_left_alone(monkeypatch):
    for name in ("DETECTOR", "CACHE_DIR", "ROBOT_RADIUS", "ANTHROPIC_API_KEY_2", "AVAILABILITY_ZONES"):
        monkeypatch.setenv(name, "theirs")
    Path(".env").mkdir()
    assert load_settings().detector == "owlvit"


def test_a_faulty_line_is_not_quoted_since_it_may_be_a_secret():
    Path(".env").write_text('ANTHROPIC_API_KEY="hush-hush')
    with pytest.raises(InputError, match="ANTHROPIC_API_KEY") as refusal:
        load_settings()
    assert "hush" not in str(refusal.value)
