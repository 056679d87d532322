"""groundingdino-py's own model class with random weights, in its own environment. `make test-dino` runs this.

It shows that the parts fit, and nothing about accuracy.
"""

import subprocess

import pytest

from perception_sidecar import client
from perception_sidecar.client import open_detector
from perception_sidecar.detectors import sidecar_python
from perception_sidecar.dino.files import bert_folder
from perception_sidecar.process import sidecar_environment
from xiao_hei_core.errors import InputError
from xiao_hei_core.scene.vocabulary import Vocabulary

PATIENCE_S = 900
CLASSES = [*Vocabulary().prompts, "Crème brûlée", "t.v.?", "[SEP]", "赤い箱", "children's toy-box"]
SAVE_RANDOM_WEIGHTS = """
import sys, torch
from groundingdino.models.GroundingDINO.bertwarper import generate_masks_with_special_tokens_and_transfer_map as masks
from perception_sidecar.dino.captions import MAX_TOKENS, write_captions
from perception_sidecar.dino.model import build_model

bert, folder, *classes = sys.argv[1:]
torch.manual_seed(0)
model = build_model(bert)
captions = write_captions(classes * 3, model.tokenizer.tokenize)
assert len(captions) > 1 and sum(len(caption.spans) for caption in captions) == 3 * len(classes)
for caption in captions:  # our spans are the phrases that the model itself finds
    tokens = model.tokenizer([caption.text], return_tensors="pt")
    theirs = [row.nonzero().ravel().tolist() for row in masks(tokens, model.specical_tokens, model.tokenizer)[2][0]]
    assert tokens.input_ids.shape[1] <= MAX_TOKENS == model.max_text_len
    assert theirs == [list(range(span.start, span.stop)) for span in caption.spans.values()]
state = {f"module.{name}": value for name, value in model.state_dict().items()}
torch.save({"model": state | {"module.label_enc.weight": torch.zeros(3)}}, f"{folder}/random.pth")
torch.save({"model": {"fc.weight": torch.zeros(3)}}, f"{folder}/other.pth")
"""


@pytest.fixture(scope="module")
def with_weights(settings, tmp_path_factory):
    folder, dino = tmp_path_factory.mktemp("weights"), settings.model_copy(update={"detector": "groundingdino"})
    command = [sidecar_python(dino), "-c", SAVE_RANDOM_WEIGHTS, bert_folder(dino), folder, *CLASSES]
    subprocess.run(command, env=sidecar_environment(dino), check=True, timeout=PATIENCE_S)
    with (folder / "random.pth").open("rb") as whole:
        (folder / "cut.pth").write_bytes(whole.read(100_000))
    yield lambda name: dino.model_copy(update={"dino_weights": folder / name})
    (folder / "random.pth").unlink()  # 700 MB


def test_its_sidecar_gives_boxes_with_only_the_vocabularys_labels(with_weights, frame, monkeypatch):
    monkeypatch.setattr(client, "DETECT_S", PATIENCE_S)
    classes = [*CLASSES, *(f"thing number {number}" for number in range(30))]
    with open_detector(with_weights("random.pth")) as detector:
        found = detector.detect(frame, classes)
    assert detector.name == "groundingdino" and found
    for each in found:
        left, top, right, bottom = each.box
        assert 0 <= left < right <= 160 and 0 <= top < bottom <= 120
        assert set(each.scores) <= set(classes) and all(0 <= score <= 1 for score in each.scores.values())


@pytest.mark.parametrize(("name", "said"), [("cut.pth", "is no Grounding DINO"), ("other.pth", "lacks")])
def test_a_wrong_checkpoint_is_named(with_weights, name, said):
    with pytest.raises(InputError, match=f"{name} {said}.*XIAO_HEI_DINO_WEIGHTS"), open_detector(with_weights(name)):
        pass
