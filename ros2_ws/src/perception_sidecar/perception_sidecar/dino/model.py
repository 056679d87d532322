"""The Swin-T model of groundingdino-py, on a GPU where there is one."""

import argparse
import contextlib
import io
import warnings
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from perception_sidecar.devices import on_gpu
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array

SHORT_SIDE_PX, LONG_SIDE_PX = 800, 1333  # as it was evaluated by its authors
MIN_SIDE_PX = 256  # keeps a sliver of an image above the 900 places that the model picks its boxes from
MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)  # ImageNet's


class TorchNetwork:
    def __init__(self, weights: Path, bert: Path) -> None:
        self._device = on_gpu(lambda: "cuda") or "cpu"
        model = build_model(bert)
        _load_weights(model, weights)
        self._model = model.to(self._device).eval()

    def tokenize(self, text: str) -> list[str]:
        return list(self._model.tokenizer.tokenize(text))

    def run(self, image: Array, caption: str) -> tuple[Array, Array]:
        sides = np.array(image.shape[1::-1])
        scale = min(SHORT_SIDE_PX / sides.min(), LONG_SIDE_PX / sides.max())
        width, height = (max(MIN_SIDE_PX, round(side * scale)) for side in sides)
        resized = np.asarray(Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR), np.float32)
        pixels = torch.from_numpy((resized / 255 - MEAN) / DEVIATION).permute(2, 0, 1)
        with torch.inference_mode(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of the old torch calls in groundingdino-py
            output = self._model(pixels[None].to(self._device), captions=[caption])
        return output["pred_boxes"][0].cpu().numpy(), output["pred_logits"][0].cpu().numpy()


def build_model(bert: Path) -> Any:
    """With random weights, but for BERT's."""
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        try:
            from groundingdino import models
            from groundingdino.util.slconfig import SLConfig
        except ImportError as error:
            raise InputError(f"groundingdino-py does not load ({error}); run `make setup-dino`") from None
        config = SLConfig.fromfile(str(files("groundingdino") / "config" / "GroundingDINO_SwinT_OGC.py"))
        config.text_encoder_type = str(bert)
        config.use_checkpoint = config.use_transformer_ckpt = False  # they save memory in training only
        return models.build_model(config)


def _load_weights(model: Any, weights: Path) -> None:
    cure = "set XIAO_HEI_DINO_WEIGHTS to a whole groundingdino_swint_ogc.pth, or unset it"
    try:
        with torch.serialization.safe_globals([argparse.Namespace]):  # a training run saves its flags too
            saved = torch.load(weights, map_location="cpu", weights_only=True)
        state = {name.removeprefix("module."): value for name, value in saved.get("model", saved).items()}
        # Not strict, since the published file has two tensors that only training uses.
        missing = model.load_state_dict(state, strict=False).missing_keys
    except Exception as error:  # unpickling a file that is something else can raise anything
        raise InputError(f"{weights} is no Grounding DINO Swin-T checkpoint ({type(error).__name__}); {cure}") from None
    if missing:
        raise InputError(f"{weights} lacks {len(missing)} of the model's tensors, such as {missing[0]}; {cure}")
