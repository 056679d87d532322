"""A torch module as an ONNX file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from xiao_hei_core.geometry import Array


def sample_picture(height: int, width: int) -> Array:
    """Rectangles of every size over one another, which have about the statistics of a photo."""
    rng, picture = np.random.default_rng(0), np.zeros((height, width, 3), np.uint8)
    for side in np.geomspace(height, height / 60, 300):
        middle, halves = rng.integers(0, (height, width)), (side * rng.uniform(0.1, 0.5, 2)).astype(int)
        (top, left), (bottom, right) = (middle - halves).clip(0), middle + halves
        picture[top:bottom, left:right] = rng.integers(0, 200) + rng.integers(0, 56, 3)
    return picture


def even_out_channels(layers: Sequence[Any], run: Callable[[], object]) -> None:
    """Move half of each channel's range from a transformer's activations into its weights, as SmoothQuant does.

    The results stay the same. In int8, a few wide channels would leave the others too few steps.
    """
    readers: dict[Any, Sequence[Any]] = {
        each.layer_norm1: (each.self_attn.q_proj, each.self_attn.k_proj, each.self_attn.v_proj) for each in layers
    }
    readers |= {each.layer_norm2: (each.mlp.fc1,) for each in layers}
    outputs: dict[Any, torch.Tensor] = {}
    hooks = [norm.register_forward_hook(lambda norm, _, output: outputs.update({norm: output[0]})) for norm in readers]
    run()
    for hook in hooks:
        hook.remove()
    for norm, linears in readers.items():
        low, high = outputs[norm].aminmax(dim=0)
        middle = (low + high) / 2
        scale = (
            ((high - middle) / torch.cat([each.weight for each in linears]).abs().amax(dim=0)).sqrt().clamp(min=1e-3)
        )
        norm.weight.div_(scale)
        norm.bias.sub_(middle).div_(scale)
        for linear in linears:
            linear.bias.add_(linear.weight @ middle)
            linear.weight.mul_(scale)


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
