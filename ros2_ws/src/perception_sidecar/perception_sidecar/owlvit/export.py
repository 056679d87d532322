"""Download OWL-ViT and write it into a folder as ONNX, in a process that takes torch's memory with it."""

import sys
import warnings
from pathlib import Path

import torch
from transformers import OwlViTProcessor

from perception_sidecar.exporting import even_out_channels, sample_picture, write_onnx
from perception_sidecar.owlvit.patches import GRID, cut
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
    tower, patches = ImageTower(model), cut(sample_picture(480, 640), GRID**2 // 2)[0]
    example = {name: torch.from_numpy(part) for name, part in patches._asdict().items()}
    even_out_channels(tower.vision.encoder.layers, lambda: tower(**example))
    # The class head reads a few very large channels: in int8 it costs every logit about 0.6.
    write_onnx(tower, example, folder / "image.onnx", exact=("dense", "logit"), any_length=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with torch.no_grad():
        export(Path(sys.argv[1]))
