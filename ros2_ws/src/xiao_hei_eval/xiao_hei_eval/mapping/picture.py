"""Found boxes over true ones, from above."""

from PIL import Image, ImageFont

from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.world.pictures import MapPicture
from xiao_hei_eval.mapping.comparison import Comparison

TRUE, MATCHED, MISSED, FALSE = "#7b8794", "#0b7a69", "#1c64d9", "#e0245e"
_LEGEND = {"true": TRUE, "matched": MATCHED, "missed": MISSED, "false": FALSE}


def draw_comparison(comparison: Comparison) -> Image.Image:
    truth, found = comparison.truth.objects, comparison.found.objects
    picture = MapPicture(OccupancyGrid(), 1500, [thing.box for thing in (*truth, *found)])
    matched = {found_id for found_id, _ in comparison.matches.values()}
    for thing in truth:
        missed = thing.object_id in comparison.misses
        picture.box(thing.box, MISSED if missed else TRUE, 2 if missed else 1, "#ffffff90")
    for thing in found:
        picture.box(thing.box, MATCHED if thing.object_id in matched else FALSE)
    labels = [(thing, MISSED) for thing in truth if thing.object_id in comparison.misses]
    labels += [(thing, MATCHED if thing.object_id in matched else FALSE) for thing in found]
    for thing, color in sorted(labels, key=lambda entry: entry[1] == MATCHED):
        picture.label(thing.position, thing.label, color)
    for place, (word, color) in enumerate(_LEGEND.items()):
        picture.draw.text((12 + 90 * place, 8), word, color, ImageFont.load_default(17))
    return picture.image
