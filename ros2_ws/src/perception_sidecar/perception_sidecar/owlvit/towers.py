"""OWL-ViT's two halves as torch modules that can be exported.

The image tower takes a list of patches rather than a picture, so that plain walls and floors can be given fewer.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, normalize
from transformers import OwlViTForObjectDetection

from perception_sidecar.hf.files import OWLVIT

MODEL = OWLVIT


def load_model() -> Any:
    return OwlViTForObjectDetection.from_pretrained(MODEL, attn_implementation="eager").eval()


class ImageTower(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.vision, self.norm = model.owlvit.vision_model, model.layer_norm
        self.box_head, self.class_head = model.box_head, model.class_head
        self.register_buffer("box_bias", model.box_bias.clone())
        kernel = self.vision.embeddings.patch_embedding.weight
        self.register_buffer("patch_weights", kernel.permute(2, 3, 1, 0).flatten(0, 2).detach().clone())

    def forward(self, patches: Tensor, places: Tensor, log_weights: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Boxes (centre and size, 0 to 1), features and offsets; a class's logit is `features @ text + offsets`.

        `places` index the 24 x 24 grid. A patch that stands for n patches has a `log_weights` of log n.
        """
        embeddings = self.vision.embeddings
        positions = embeddings.position_embedding.weight
        summary = (embeddings.class_embedding + positions[0])[None]
        tokens = self.vision.pre_layernorm(torch.cat([summary, patches @ self.patch_weights + positions[places + 1]]))
        bias = torch.cat([log_weights.new_zeros(1), log_weights])
        tokens = tokens[None]
        for layer in self.vision.encoder.layers:
            tokens = tokens + _attend(layer.self_attn, layer.layer_norm1(tokens), bias)
            tokens = tokens + layer.mlp(layer.layer_norm2(tokens))
        tokens = self.vision.post_layernorm(tokens)
        tokens = self.norm(tokens[:, 1:] * tokens[:, :1])
        boxes = torch.sigmoid(self.box_head(tokens)[0] + self.box_bias[places])
        scale = elu(self.class_head.logit_scale(tokens)) + 1
        features = normalize(self.class_head.dense0(tokens), dim=-1) * scale
        return boxes, features[0], (self.class_head.logit_shift(tokens) * scale)[0]


def _attend(attention: Any, tokens: Tensor, bias: Tensor) -> Tensor:
    heads = (-1, attention.num_heads, attention.head_dim)
    queries = (attention.q_proj(tokens) * attention.scale).view(heads).transpose(0, 1)
    keys = attention.k_proj(tokens).view(heads).permute(1, 2, 0)
    values = attention.v_proj(tokens).view(heads).transpose(0, 1)
    mixed = torch.softmax(queries @ keys + bias, dim=-1) @ values
    return attention.out_proj(mixed.transpose(0, 1).reshape(1, -1, attention.embed_dim))


class TextTower(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.text, self.projection = model.owlvit.text_model, model.owlvit.text_projection

    def forward(self, ids: Tensor) -> Tensor:
        """The unit embedding of one prompt's token ids, the last of which ends the text."""
        embeddings = self.text.embeddings
        order = torch.ones_like(ids).cumsum(0) - 1
        tokens = (embeddings.token_embedding(ids) + embeddings.position_embedding(order))[None]
        causal = (order[None] > order[:, None]) * -1e4
        for layer in self.text.encoder.layers:
            tokens = tokens + _attend(layer.self_attn, layer.layer_norm1(tokens), causal)
            tokens = tokens + layer.mlp(layer.layer_norm2(tokens))
        return normalize(self.projection(self.text.final_layer_norm(tokens)[0, -1]), dim=-1)
