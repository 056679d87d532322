"""Each family's own model class, tiny and with random weights, from a folder."""

import json
import string

import numpy as np
import pytest
import torch
import transformers as tf

from perception_sidecar.detectors import load_detector, prepare
from perception_sidecar.hf.baseline import MODEL
from perception_sidecar.hf.families import family_of
from perception_sidecar.hf.files import model_folder
from perception_sidecar.hf.loading import load_model
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import load_settings

LAYER = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
SWIN = {"model_type": "swin", "embed_dim": 8, "depths": [1] * 4, "num_heads": [1] * 4, "out_indices": [2, 3, 4]}
RESNET = {"model_type": "rt_detr_resnet", "embedding_size": 8, "hidden_sizes": [8] * 4, "depths": [1] * 4}
DECODER = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 2, "num_queries": 12}
LABELS = {"id2label": {0: "couch", 1: "giraffe", 2: "tvmonitor"}}
REAL_TIME = DECODER | LABELS | {"backbone_config": RESNET | {"out_indices": [2, 3, 4]}, "encoder_hidden_dim": 32}
REAL_TIME |= {"encoder_in_channels": [8] * 3, "decoder_in_channels": [32] * 3}
# By model type: its settings, and its image processor's name.
TINY = {
    "owlv2": ({"text_config": LAYER, "vision_config": LAYER | {"image_size": 128}, "projection_dim": 16}, "Owlv2"),
    "grounding-dino": (
        DECODER | {"backbone_config": SWIN, "text_config": LAYER | {"model_type": "bert"}},
        "GroundingDino",
    ),
    "omdet-turbo": (
        {"backbone_config": SWIN, "text_config": LAYER | {"model_type": "clip_text_model"}, "num_queries": 12}
        | {"encoder_in_channels": [16, 32, 64], "text_projection_in_dim": 16, "decoder_num_layers": 1}
        | {"apply_layernorm_after_vision_backbone": False, "class_embed_dim": 16, "text_projection_out_dim": 16},
        "Detr",
    ),
    "yolos": (LAYER | LABELS | {"image_size": [64, 64], "num_detection_tokens": 12}, "Yolos"),
    "rt_detr": (REAL_TIME, "RTDetr"),
    "d_fine": (REAL_TIME, "RTDetr"),
}


def save_tiny(model_type, folder):
    torch.manual_seed(0)
    settings, processor = TINY[model_type]
    config, closed = tf.AutoConfig.for_model(model_type, **settings), "id2label" in settings
    auto = tf.AutoModelForObjectDetection if closed else tf.AutoModelForZeroShotObjectDetection
    auto.from_config(config).save_pretrained(folder)
    described = {"image_processor_type": f"{processor}ImageProcessor", "size": {"height": 128, "width": 128}}
    (folder / "preprocessor_config.json").write_text(json.dumps(described))
    if model_type == "grounding-dino":  # a token for each letter
        letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
        ids = {"[PAD]": 0, "[UNK]": 100, "[CLS]": 101, "[SEP]": 102, "[MASK]": 103, ".": 1012}
        tf.BertTokenizer(ids | {letter: at for at, letter in enumerate(letters, 1)}).save_pretrained(folder)
    elif not closed:
        for name in ("vocab.json", "merges.txt", "tokenizer_config.json"):
            (folder / name).symlink_to(model_folder(MODEL) / name)
    return folder


@pytest.mark.parametrize("model_type", ["owlv2", "yolos", "rt_detr", "d_fine"])
def test_boxes_and_scores_are_those_of_the_familys_own_post_processing(model_type, frame, tmp_path):
    model, asked = load_model("tiny", save_tiny(model_type, tmp_path)), ["sofa", "giraffe", "television"]
    seen = []
    model.network.register_forward_hook(lambda *call: seen.append(call[-1]))
    boxes, scores = family_of(model).candidates(model, frame.image, asked)
    if model_type == "yolos":
        seen[0].logits = seen[0].logits + torch.tensor([0, 0, 0, np.log(10)])
    (theirs,) = model.image_processor.post_process_object_detection(seen[0], threshold=0, target_sizes=[(120, 160)])
    corners = np.c_[boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2]
    assert len(theirs["boxes"])
    for box, label, score in zip(theirs["boxes"].numpy(), theirs["labels"], theirs["scores"], strict=True):
        assert np.isclose(scores[np.isclose(corners, box, atol=0.01).all(axis=1), label], score, atol=1e-5).any()


@pytest.mark.parametrize(("model_type", "passes"), [("grounding-dino", 2), ("omdet-turbo", 1)])
def test_every_name_of_a_vocabulary_past_the_token_limit_is_scored(model_type, passes, frame, tmp_path):
    model = load_model("tiny", save_tiny(model_type, tmp_path))
    asked = [f"{letter} large sofas" for letter in string.ascii_lowercase]
    boxes, scores = family_of(model).candidates(model, frame.image, asked)
    assert boxes.shape == (12 * passes, 4) and scores.shape == (12 * passes, 26)
    assert (scores.max(axis=0) > 0).all() and (boxes[:, :2] <= (160, 120)).all() and boxes.max() > 1


def test_a_closed_set_model_gives_only_what_was_asked_for_and_it_knows(frame, tmp_path):
    detector = load_detector(load_settings(detector=f"hf:{save_tiny('yolos', tmp_path)}"))
    assert detector.name == f"hf:{tmp_path}"
    assert {each.label for each in detector.detect(frame, ["door", "sofa"])} == {"sofa"}
    assert detector.detect(frame, ["door"]) == []


def rewrite(folder, **changes):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda folder: folder.rename(folder.with_name("moved")), "no such folder"),
        (lambda folder: (folder / "config.json").write_text("["), "no readable config.json"),
        (lambda folder: rewrite(folder, architectures=["BertModel"]), "a BertModel, not an object detector"),
        (lambda folder: rewrite(folder, num_hidden_layers=2), "its weights lack"),
        (lambda folder: (folder / "model.safetensors").write_text("cut"), "name a whole detector"),
        (lambda folder: rewrite(folder, model_type="own", auto_map={"AutoConfig": "own.Config"}), "custom code"),
    ],
)
def test_what_is_no_whole_detector_is_refused_in_one_line(spoil, said, tmp_path):
    folder = save_tiny("yolos", tmp_path / "model")
    spoil(folder)
    settings = load_settings(detector=f"hf:{folder}")
    with pytest.raises(InputError, match=f"^XIAO_HEI_DETECTOR=hf:{folder}: .*{said}.*$"):
        prepare(settings)
        load_detector(settings)
