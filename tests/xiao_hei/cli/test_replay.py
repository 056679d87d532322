"""A replay that gives nothing does not end as if it had worked."""

import json

import numpy as np
import pytest
from PIL import Image


@pytest.mark.parametrize(("millimetres", "status", "cause"), [(0, 2, "depth images are empty"), (2000, 1, "no object")])
def test_an_empty_scene_is_no_success(xiao_hei, sidecar_url, monkeypatch, tmp_path, millimetres, status, cause):
    wall = np.linspace(150, 190, 64, dtype=np.uint8) * np.ones((48, 1), np.uint8)
    for name, pixels in (("rgb", np.dstack([wall] * 3)), ("depth", np.full((48, 64), millimetres, np.uint16))):
        (tmp_path / "scan" / name).mkdir(parents=True)
        Image.fromarray(pixels).save(tmp_path / "scan" / name / "000.png")
    (tmp_path / "scan/poses.txt").write_text("0 0 0 1.2 -0.5 0.5 -0.5 0.5\n")
    camera = {"width": 64, "height": 48, "fx": 60, "fy": 60, "cx": 32, "cy": 24}
    (tmp_path / "scan/camera.json").write_text(json.dumps(camera))
    monkeypatch.setenv("XIAO_HEI_PERCEPTION_BASE_URL", sidecar_url)
    ended, _, err = xiao_hei("replay", tmp_path / "scan", "--out", tmp_path / "run")
    assert ended == status
    assert cause in err.splitlines()[-1]
