"""`python -m xiao_hei_eval.tuning` fits the detector's head anew and writes it into the source tree."""

from collections import Counter
from itertools import cycle, islice

from rich.progress import track

from perception_sidecar.assets import owlvit_folder, prepare
from perception_sidecar.owlvit.detector import onnx_tower
from perception_sidecar.owlvit.head import kind_embeddings
from perception_sidecar.owlvit.patches import cut
from perception_sidecar.owlvit.text import TextEmbeddings
from xiao_hei_core.settings import load_settings
from xiao_hei_eval.tuning.head import Example, examples, fit
from xiao_hei_eval.tuning.pictures import close_ups, pictures
from xiao_hei_sim import open_world

SEEDS, CLOSE_UP_SEEDS, PICTURES_PER_HOME = range(1100, 1124), range(1124, 1148), 36
PATCH_BUDGETS = 264, 330, 432  # so that the head suits any setting


def main() -> None:
    settings = load_settings(detector="owlvit")
    prepare(settings)
    tower, kinds = onnx_tower(owlvit_folder(settings)), kind_embeddings(TextEmbeddings(owlvit_folder(settings)).of)
    found, shown, aimed_at = list[Example](), Counter[str](), Counter[str]()
    for seed in track([*SEEDS, *CLOSE_UP_SEEDS], "Picturing homes"):
        if seed in SEEDS:
            world = open_world("house" if seed % 2 else "apartment", seed, "rgbd", settings)
            taken = pictures(world, shown)
        else:
            world = open_world("apartment", seed, "manipulator", settings)
            taken = close_ups(world, aimed_at)
        things = {piece.object_id: (piece.label, piece.model) for piece in world.home.pieces}
        for (image, ids), budget in zip(islice(taken, PICTURES_PER_HOME), cycle(PATCH_BUDGETS)):
            found += examples(tower(cut(image, budget)[0]), ids, kinds, things)
    fit(found, kinds).save()


if __name__ == "__main__":
    main()
