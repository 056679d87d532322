"""Two published models on a real photo. `make test` fetches them."""

import pytest
from transformers import OwlViTProcessor

from perception_sidecar.client import open_detector
from perception_sidecar.detectors import load_detector
from perception_sidecar.hf.baseline import MODEL, PlainOwlVit
from perception_sidecar.hf.files import model_folder
from perception_sidecar.server import serve_in_thread
from xiao_hei_core.settings import load_settings


@pytest.mark.parametrize("name", ["hf:google/owlvit-base-patch32", "hf:facebook/detr-resnet-50"])
def test_a_cup_is_found_by_another_name_on_the_mappers_scale(name, photo):
    frame, fit = photo("coffee")
    with (
        serve_in_thread(load_detector(load_settings(detector=name))) as url,
        open_detector(load_settings(perception_base_url=url)) as detector,
    ):
        found = detector.detect(frame, ["sofa", "mug", "television"])
    assert detector.name == name
    assert found[0].label == "mug" and found[0].score > 0.6 and fit(found[0]) > 0.6
    assert all(each.score < 0.35 for each in found if each.label != "mug")


def test_the_baseline_is_what_transformers_gives_and_is_worked_out_once(photo, tmp_path):
    frame, names, plain, seen = photo("coffee")[0], ["cup", "spoon", "dining table"], PlainOwlVit(tmp_path), []
    plain._model.network.register_forward_hook(lambda _, __, *call: seen.append(call), with_kwargs=True)
    found = plain.detect(frame, names)
    assert plain.detect(frame, names) == found
    ((given, output),) = seen

    processor = OwlViTProcessor.from_pretrained(model_folder(MODEL))
    inputs = processor(text=[[f"a photo of a {name}" for name in names]], images=frame.image, return_tensors="pt")
    assert given.keys() == inputs.keys() and all(given[key].equal(inputs[key]) for key in inputs)
    (theirs,) = processor.post_process_grounded_object_detection(output, 0.1, [frame.image.shape[:2]])
    best = theirs["scores"].argmax()
    assert found[0].label == names[theirs["labels"][best]]
    assert found[0].score == pytest.approx(theirs["scores"][best].item(), abs=1e-4)
    assert found[0].box == pytest.approx(theirs["boxes"][best].tolist(), abs=0.1)
