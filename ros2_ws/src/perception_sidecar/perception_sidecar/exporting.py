"""A torch module as an ONNX file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic


def write_onnx(
    module: torch.nn.Module,
    example: Mapping[str, torch.Tensor],
    path: Path,
    exact: Sequence[str] | None = None,
    any_length: bool = False,
) -> None:
    """Given `exact`, its products are made int8, but for those whose names hold one of these words."""
    axes = {name: [0] for name in example if any_length}
    inputs = tuple(example.values())
    torch.onnx.export(module, inputs, path, input_names=[*example], dynamic_axes=axes, opset_version=17, dynamo=False)
    if exact is not None:
        model = onnx.load(path)
        spared = [node.name for node in model.graph.node if any(word in node.name for word in exact)]
        # Without VNNI, 8-bit weights overflow the 16-bit sums and nothing is detected: 7 bits are right on every CPU.
        quantize_dynamic(model, path, ["MatMul"], per_channel=True, reduce_range=True, nodes_to_exclude=spared)
