"""Download OWL-ViT and write it into a folder as ONNX, in a process that takes torch's memory with it."""

import sys
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import OwlViTProcessor

from perception_sidecar.owlvit.patches import PATCH_VALUES
from perception_sidecar.owlvit.towers import MODEL, ImageTower, TextTower, load_model

_ONNX = {"opset_version": 17, "dynamo": False}


def export(folder: Path) -> None:
    model = load_model()
    # The whole processor is fetched, so that the speed benchmark needs no network either.
    OwlViTProcessor.from_pretrained(MODEL).tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    ids = (torch.arange(5),)
    torch.onnx.export(
        TextTower(model), ids, folder / "text.onnx", input_names=["ids"], dynamic_axes={"ids": [0]}, **_ONNX
    )

    names, full = ["patches", "places", "log_weights"], folder / "image-float.onnx"
    example = (torch.zeros(9, PATCH_VALUES), torch.arange(9), torch.zeros(9))
    axes = {name: [0] for name in names}
    torch.onnx.export(ImageTower(model), example, full, input_names=names, dynamic_axes=axes, **_ONNX)
    # The class head reads a few very large channels: in int8 it costs every logit about 0.6.
    heads = [node.name for node in onnx.load(full).graph.node if "dense" in node.name or "logit" in node.name]
    # Without VNNI, 8-bit weights overflow the 16-bit sums and nothing is detected: 7 bits are right on every CPU.
    quantize_dynamic(
        full,
        folder / "image.onnx",
        op_types_to_quantize=["MatMul"],
        nodes_to_exclude=heads,
        per_channel=True,
        reduce_range=True,
    )
    full.unlink()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with torch.no_grad():
        export(Path(sys.argv[1]))
