import pytest

from household_mcp_bridge.horizon import pursue
from xiao_hei_core.errors import InputError


def test_a_folder_takes_one_run_and_a_bridge_that_is_gone_ends_it_in_a_question(tmp_path):
    def gone(tool, arguments):
        with pytest.raises(InputError, match="another run"):
            pursue("go to the study", gone, tmp_path)
        raise ConnectionError("nobody answers")

    reply = pursue("go to the study", gone, tmp_path)
    assert reply["status"] == "ask_human" and "nobody answers" in reply["reason"]
    with pytest.raises(InputError, match="earlier run"):
        pursue("go to the study", gone, tmp_path)
