"""Download OWL-ViT and write it into a folder as ONNX, in a process that takes torch's memory with it."""

import sys
import warnings
from pathlib import Path

import torch
from transformers import OwlViTProcessor

from perception_sidecar.exporting import write_onnx
from perception_sidecar.owlvit.patches import PATCH_VALUES
from perception_sidecar.owlvit.towers import MODEL, ImageTower, TextTower, load_model

MAX_TOKENS = 16  # the length of the text tower's position table


def export(folder: Path) -> None:
    model = load_model()
    # The whole processor is fetched, so that the speed benchmark needs no network either.
    tokenizer = OwlViTProcessor.from_pretrained(MODEL).tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.save(str(folder / "tokenizer.json"))
    write_onnx(TextTower(model), {"ids": torch.arange(5)}, folder / "text.onnx", any_length=True)
    example = {"patches": torch.zeros(9, PATCH_VALUES), "places": torch.arange(9), "log_weights": torch.zeros(9)}
    # The class head reads a few very large channels: in int8 it costs every logit about 0.6.
    write_onnx(ImageTower(model), example, folder / "image.onnx", exact=("dense", "logit"), any_length=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with torch.no_grad():
        export(Path(sys.argv[1]))
