"""Damaged files among those of the exported models."""

import numpy as np
import pytest

from perception_sidecar.assets import exported
from perception_sidecar.text import TextEmbeddings
from xiao_hei_core.errors import InputError


def test_a_damaged_embedding_is_made_again_and_a_damaged_model_names_the_cure(settings, tmp_path):
    for name in ("text.onnx", "tokenizer.json"):
        (tmp_path / name).symlink_to(exported(settings, "owlvit") / name)
    whole = TextEmbeddings(tmp_path).of(["cup", "sofa"])
    cut, spoilt = files = sorted((tmp_path / "embeddings").iterdir())
    cut.write_bytes(cut.read_bytes()[:50])
    spoilt.write_bytes(spoilt.read_bytes()[:-400] + bytes(400))
    assert np.allclose(TextEmbeddings(tmp_path).of(["cup", "sofa"]), whole)
    assert np.linalg.norm([np.load(file) for file in files], axis=1) == pytest.approx(1)

    (tmp_path / "text.onnx").unlink()
    (tmp_path / "text.onnx").write_text("damaged")
    with pytest.raises(InputError, match=r"text\.onnx does not load.*fetch-assets"):
        TextEmbeddings(tmp_path).of(["kettle"])
