"""A folder as a transformers model, with what prepares its input. No code from the folder is ever run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

from perception_sidecar.devices import on_gpu
from perception_sidecar.hf.files import EXAMPLE, refusal
from xiao_hei_core.cache import MEND
from xiao_hei_core.geometry import Array

_ONLY_DATA = {"trust_remote_code": False, "local_files_only": True}
_REPORTING = {"output_loading_info": True, "ignore_mismatched_sizes": True}
_RESNET_DEPTHS = {"resnet50": [3, 4, 6, 3], "resnet101": [3, 4, 23, 3]}


@dataclass(frozen=True)
class Model:
    network: Any
    image_processor: Any
    tokenizer: Any  # None for a closed-set model

    def run(self, image: Array, **text: Any) -> dict[str, Array]:
        """Each of the network's outputs for one image."""
        inputs = {**self.image_processor(images=Image.fromarray(image), return_tensors="pt"), **text}
        with torch.inference_mode():
            outputs = self.network(**{key: value.to(self.network.device) for key, value in inputs.items()})
        return {key: value[0].cpu().numpy() for key, value in outputs.items() if key.endswith(("logits", "boxes"))}


def load_model(name: str, folder: Path) -> Model:
    """On CUDA where there is a GPU."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(folder, **_ONLY_DATA)
        zero_shot = type(config) in transformers.MODEL_FOR_ZERO_SHOT_OBJECT_DETECTION_MAPPING
        auto = (
            transformers.AutoModelForZeroShotObjectDetection if zero_shot else transformers.AutoModelForObjectDetection
        )
        renamed = _without_timm(config)
        network, report = auto.from_pretrained(
            folder, config=config, key_mapping=renamed, dtype=torch.float32, **_REPORTING, **_ONLY_DATA
        )
        image_processor = transformers.AutoImageProcessor.from_pretrained(folder, **_ONLY_DATA)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_ONLY_DATA) if zero_shot else None
    except ImportError as error:
        raise refusal(name, error, "install that library, or name another model") from None
    except Exception as error:  # each file format has errors of its own
        cure = f"name a whole detector that transformers {transformers.__version__} knows, such as {EXAMPLE}"
        cure += f"; if its files are damaged, {MEND}"
        raise refusal(name, error, cure) from None
    if unfit := len(report["missing_keys"]) + len(report["mismatched_keys"]):  # which were filled at random
        raise refusal(name, f"its weights lack {unfit} of the tensors that its config needs", "name a trained detector")
    return Model((on_gpu(network.cuda) or network.cpu()).eval(), image_processor, tokenizer)


def _without_timm(config: Any) -> dict[str, str] | None:
    """Give a DETR transformers' own ResNet in place of timm's, which is the same network but needs torchvision.

    Returns how the weights' names change.
    """
    backbone: Any = getattr(config, "backbone_config", None)
    if getattr(backbone, "model_type", None) != "timm_backbone" or getattr(config, "dilation", False):
        return None
    if (depths := _RESNET_DEPTHS.get(backbone.backbone)) is None:
        return None
    stages = [f"stage{index}" for index in backbone.out_indices]
    config.backbone_config = transformers.ResNetConfig(depths=depths, out_features=stages)
    renamed = {}
    for place, (theirs, ours) in enumerate((("conv", "convolution"), ("bn", "normalization"))):
        renamed[rf"\.model\.{theirs}1\."] = f".model.embedder.embedder.{ours}."
        for stage in range(len(depths)):
            block, new = rf"\.layer{stage + 1}\.(\d+)\.", rf".encoder.stages.{stage}.layers.\1."
            renamed[rf"{block}downsample\.{place}\."] = f"{new}shortcut.{ours}."
            renamed |= {rf"{block}{theirs}{layer + 1}\.": f"{new}layer.{layer}.{ours}." for layer in range(3)}
    return renamed
