"""`xiao-hei bench real` on a generated scan and photos, whose truth is spoilt in known ways."""

import json
import math

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from perception_sidecar.server import serve_in_thread
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels


class Colours(SimLabels):
    """The simulator's labels in a frame; in a photo, the red square, as surely as it is red."""

    def detect(self, frame, classes):
        if frame.image.shape[0] > 100:
            return super().detect(frame, classes)
        return [Detection((10, 10, 50, 50), {classes[0]: frame.image[30, 30, 0] / 255})]


def write_scan(world, folder):
    for part in ("rgb", "depth"):
        (folder / part).mkdir(parents=True)
    poses = []
    for number, y in enumerate((1.4, 1.8, 2.2, 2.6)):
        world.teleport(Pose2D(3.0, y, math.pi))
        frame = world.capture()
        Image.fromarray(frame.image).save(folder / f"rgb/{number}.jpg")
        Image.fromarray(np.nan_to_num(1000 * frame.depth.metres).astype(np.uint16)).save(folder / f"depth/{number}.png")
        poses.append([number, *frame.pose[:3, 3], *Rotation.from_matrix(frame.pose[:3, :3]).as_quat()])
    np.savetxt(folder / "poses.txt", poses)
    (folder / "camera.json").write_text(json.dumps(vars(frame.camera)))
    (sofa,) = (each for each in world.truth().objects if each.label == "sofa")
    (folder / "frames_with_points.json").write_text(json.dumps({sofa.object_id: 4}))
    return sofa


def write_photos(folder):
    """By falling score: two right, one in the wrong place, two right."""
    folder.mkdir(parents=True)
    images = []
    for number, left in enumerate((10, 10, 50, 10, 10)):
        Image.new("RGB", (100, 60), (250 - 20 * number, 0, 0)).save(folder / f"{number}.png")
        images.append({"file": f"{number}.png", "boxes": [{"label": "<b>seat", "xyxy": [left, 10, left + 40, 50]}]})
    (folder / "truth.json").write_text(json.dumps({"kinds": {"<b>seat": ["sofa"], "bed": ["tv"]}, "images": images}))


def test_scans_and_photos_are_found_scored_and_pictured(xiao_hei, den, settings, tmp_path, monkeypatch):
    world, data, out = open_world(den, 0, "rgbd", settings), tmp_path / "data", tmp_path / "out"
    for name, label in (("a", "couch"), ("b", "bed")):
        sofa = write_scan(world, data / "scans" / name)
        save_scene(Scene(objects=(sofa.model_copy(update={"label": label}),)), data / "scans" / name / "truth.json")
    write_photos(data / "photos")
    with serve_in_thread(Colours(world)) as url:
        monkeypatch.setenv("XIAO_HEI_PERCEPTION_BASE_URL", url)
        status, (a, b, pooled, photos), _ = xiao_hei("bench", "real", data, data / "photos", "--out", out, "--json")
        table = xiao_hei("bench", "real", data / "photos", "--out", tmp_path / "again")[1]
    assert status == 0
    assert all(row["detector"] == "sim-labels" and row["input"].startswith("real") for row in (a, b, pooled, photos))
    assert (a["right"], a["missed"], b["missed"], b["false"]["sofa"]) == ({"couch": 1}, {}, {"bed": 1}, 1)
    assert (a["recall"], b["recall"], pooled["recall"], b["precision"]) == (1, 0, 0.5, 0)
    assert photos["ap"] == {"<b>seat": (1 + 1 + 0.8 + 0.8) / 5}
    assert "5 real photos" in table and "sim-labels" in table and "0.720" in table

    page = (out / "report.html").read_text()
    assert "&lt;b&gt;seat" in page and "<b>seat" not in page
    assert f'src="b/mistakes/missed-{sofa.object_id}.jpg"' in page and "mapped sofa" in page
    assert [file.name for file in (out / "photos/mistakes").iterdir()] == ["0002.jpg"]
    assert Image.open(out / f"b/mistakes/missed-{sofa.object_id}.jpg").size == (640, 480)


@pytest.mark.parametrize(
    ("truth", "said"),
    [
        (None, "has no truth.json"),
        ("[", "Invalid JSON"),
        ('{"objects": []}', "frames_with_points.json is missing"),
        ('{"kinds": {}, "images": [{"file": "a.jpg"}]}', "images.0.boxes: Field required"),
        ('{"kinds": {}, "images": [{"file": "a.jpg", "boxes": []}]}', "names a.jpg, which is not there"),
        ('{"kinds": {"cup": ["cup"]}, "images": []}', "no kind with 5 true boxes"),
    ],
)
def test_a_set_that_cannot_be_scored_is_refused_in_one_line(xiao_hei, tmp_path, truth, said):
    if truth is not None:
        (tmp_path / "truth.json").write_text(truth)
    status, _, error = xiao_hei("bench", "real", tmp_path)
    assert status == 2 and said in error and error.count("\n") == 1
