"""A mapped scene against the true one."""

import io
import json
from pathlib import Path

from xiao_hei_core.files import write_atomically
from xiao_hei_core.scene.model import Scene
from xiao_hei_eval.mapping.comparison import Comparison, compare, summary
from xiao_hei_eval.mapping.picture import draw_comparison
from xiao_hei_eval.mapping.witness import Witness

__all__ = ["Comparison", "Witness", "compare", "save_comparison", "summary"]

MAPPING_VERSION = 1


def save_comparison(found: Scene, witness: Witness, out: Path) -> Comparison:
    """Compare, and write mapping.json and mapping.png."""
    comparison = compare(found, witness.truth, witness.seen, witness.detected)
    by_id = {"matches": comparison.matches, "missed": comparison.misses}
    document = {"format": "xiao_hei.mapping", "version": MAPPING_VERSION} | comparison.to_json() | by_id
    write_atomically(out / "mapping.json", json.dumps(document, indent=2) + "\n")
    draw_comparison(comparison).save(picture := io.BytesIO(), "PNG")
    write_atomically(out / "mapping.png", picture.getvalue())
    return comparison
