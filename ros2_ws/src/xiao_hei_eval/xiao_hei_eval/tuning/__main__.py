"""`python -m xiao_hei_eval.tuning` fits the detector's head into the source tree, then the weights of confidence."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice

from rich.progress import track

from perception_sidecar.assets import exported
from perception_sidecar.client import open_detector
from perception_sidecar.owlvit.detector import onnx_tower
from perception_sidecar.owlvit.head import Corrections, Kinds
from perception_sidecar.owlvit.patches import cut
from perception_sidecar.text import TextEmbeddings
from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.settings import Settings, load_settings
from xiao_hei_eval.tuning import confidence, head
from xiao_hei_eval.tuning.pictures import close_ups, pictures
from xiao_hei_sim import open_world

SEEDS, CLOSE_UP_SEEDS, PICTURES_PER_HOME = range(1100, 1112), range(1124, 1136), 30
PATCH_BUDGETS = 264, 330
EXPLORED_SEEDS = 1000, 1001, 1003, 1004


def fitted_head(settings: Settings) -> Corrections:
    folder, found, shown, aimed_at = exported(settings, "owlvit"), list[head.Example](), Counter[str](), Counter[str]()
    tower, kinds = onnx_tower(folder), Kinds.of(TextEmbeddings(folder).of, Vocabulary().prompts)
    for seed in track([*SEEDS, *CLOSE_UP_SEEDS], "Picturing homes"):
        if seed in SEEDS:
            world = open_world("house" if seed % 2 else "apartment", seed, "rgbd", settings)
            taken = pictures(world, shown)
        else:
            world = open_world("apartment", seed, "manipulator", settings)
            taken = close_ups(world, aimed_at)
        things = {piece.object_id: (piece.label, piece.model) for piece in world.home.pieces}
        for (image, ids), budget in zip(islice(taken, PICTURES_PER_HOME), cycle(PATCH_BUDGETS)):
            found += head.examples(tower(cut(image, budget)[0]), ids, kinds, things)
    return head.fit(found, kinds)


def confidence_examples(settings: Settings) -> Iterator[Array]:
    for seed in track(EXPLORED_SEEDS, "Mapping homes"):
        world = open_world("apartment", seed, "rgbd", settings)
        with open_detector(settings) as detector:
            yield from confidence.examples(confidence.tour(world, settings), detector, world.truth())


if __name__ == "__main__":
    chosen = load_settings(detector="owlvit")
    fitted_head(chosen).save()
    print("For xiao_hei_core/perception/confidence.py:", confidence.fit(list(confidence_examples(chosen))))
