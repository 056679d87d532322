"""Download SigLIP and write it into a folder as ONNX, in a process that takes torch's memory with it."""

import sys
import warnings
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import interpolate, normalize
from transformers import SiglipModel

from perception_sidecar.exporting import even_out_channels, sample_picture, write_onnx
from perception_sidecar.hf.files import SIGLIP
from perception_sidecar.siglip.examiner import GRID, PATCH_PX, pixels_of

MODEL = SIGLIP
TOKENS, PAD_ID = 64, 1  # it was trained on padded text, and reads the last place


class ImageTower(nn.Module):
    """Reads a smaller picture than it was trained on, which names one object as well in half the time."""

    def __init__(self, vision: Any) -> None:
        super().__init__()
        self.vision = vision
        trained = vision.embeddings.position_embedding.weight.T.unflatten(1, (14, 14))
        self.register_buffer("positions", interpolate(trained[None], (GRID, GRID), mode="bicubic")[0].flatten(1).T)

    def forward(self, pixels: Tensor) -> Tensor:
        tokens = self.vision.embeddings.patch_embedding(pixels[None]).flatten(2).transpose(1, 2) + self.positions
        tokens = self.vision.post_layernorm(self.vision.encoder(tokens).last_hidden_state)
        return normalize(self.vision.head(tokens)[0], dim=-1)


class TextTower(nn.Module):
    def __init__(self, text: Any) -> None:
        super().__init__()
        self.text = text

    def forward(self, ids: Tensor) -> Tensor:
        tokens = self.text.encoder(self.text.embeddings(ids[None])).last_hidden_state
        return normalize(self.text.head(self.text.final_layer_norm(tokens)[0, -1]), dim=-1)


def export(folder: Path) -> None:
    model = SiglipModel.from_pretrained(MODEL, attn_implementation="eager").eval()
    tokenizer = Tokenizer.from_pretrained(MODEL)
    tokenizer.enable_truncation(TOKENS)
    tokenizer.enable_padding(pad_id=PAD_ID, length=TOKENS)
    tokenizer.save(str(folder / "tokenizer.json"))
    tower, pixels = ImageTower(model.vision_model), torch.from_numpy(pixels_of(sample_picture(*[GRID * PATCH_PX] * 2)))
    even_out_channels(tower.vision.encoder.layers, lambda: tower(pixels))
    write_onnx(tower, {"pixels": pixels}, folder / "image.onnx", exact=("/head/",))
    write_onnx(TextTower(model.text_model), {"ids": torch.arange(TOKENS)}, folder / "text.onnx")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with torch.no_grad():
        export(Path(sys.argv[1]))
