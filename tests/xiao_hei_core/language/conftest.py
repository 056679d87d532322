import math

import pytest

from xiao_hei_core.scene.model import Room, Scene, SceneObject

RED, BLUE, WHITE, BLACK = (180, 30, 30), (40, 70, 170), (235, 235, 235), (20, 20, 20)
NORTH, SOUTH = math.pi / 2, -math.pi / 2


def _thing(object_id, label, x, y, bottom, size, **more):
    return SceneObject(object_id=object_id, label=label, position=(x, y, bottom + size[2] / 2), size=size, **more)


@pytest.fixture(scope="session")
def thing():
    """Makes an object from its id, label, x, y, the height of its underside, and its size."""
    return _thing


@pytest.fixture(scope="session")
def flat():
    """A living room (x from 0 to 7) and a bedroom (7 to 11), both 6 m deep."""
    cup, pillow, chair, pot = (0.1, 0.1, 0.1), (0.4, 0.2, 0.3), (0.45, 0.45, 0.9), (0.4, 0.4, 0.9)
    objects = (
        _thing(1, "sofa", 2.0, 0.5, 0, (2.2, 0.9, 0.85), facing=NORTH),
        _thing(2, "pillow", 1.3, 0.5, 0.42, pillow, color_rgb=RED),
        _thing(3, "pillow", 2.0, 0.5, 0.42, pillow, color_rgb=BLUE),
        _thing(4, "pillow", 2.7, 0.5, 0.42, pillow, color_rgb=RED),
        _thing(5, "coffee table", 2.0, 2.3, 0, (1.0, 0.6, 0.4)),
        _thing(6, "cup", 1.8, 2.3, 0.4, cup, color_rgb=WHITE),
        _thing(7, "book", 2.25, 2.3, 0.4, (0.2, 0.15, 0.03)),
        _thing(8, "tv stand", 2.0, 5.75, 0, (1.6, 0.4, 0.5), facing=SOUTH),
        _thing(9, "tv", 2.0, 5.8, 0.5, (1.0, 0.1, 0.6), facing=SOUTH),
        _thing(10, "potted plant", 0.3, 5.7, 0, (0.5, 0.5, 1.5)),
        _thing(11, "potted plant", 3.3, 5.7, 0, pot),
        _thing(12, "floor lamp", 4.1, 5.7, 0, (0.3, 0.3, 1.6)),
        _thing(13, "picture", 2.0, 0.03, 1.3, (0.9, 0.04, 0.6)),
        _thing(14, "picture", 5.5, 5.97, 1.4, (0.4, 0.04, 0.3)),
        _thing(15, "dining table", 5.4, 2.0, 0, (1.4, 0.9, 0.75)),
        _thing(16, "cup", 5.0, 2.0, 0.75, cup, color_rgb=BLACK),
        _thing(17, "cup", 5.9, 2.1, 0.75, cup, color_rgb=WHITE),
        _thing(18, "bowl", 5.45, 1.9, 0.75, (0.25, 0.25, 0.1)),
        _thing(19, "apple", 5.45, 1.9, 0.77, (0.07, 0.07, 0.07)),
        _thing(20, "chair", 4.4, 2.0, 0, chair, color_rgb=BLUE),
        _thing(21, "chair", 5.4, 2.8, 0, chair, color_rgb=BLACK),
        _thing(22, "chair", 6.4, 2.0, 0, chair, color_rgb=BLUE),
        _thing(23, "apple", 2.4, 2.45, 0.4, (0.07, 0.07, 0.07)),
        _thing(30, "bed", 9.0, 1.05, 0, (1.5, 2.0, 0.9), facing=NORTH),
        _thing(31, "pillow", 9.0, 0.4, 0.5, pillow, color_rgb=WHITE),
        _thing(32, "nightstand", 7.9, 0.3, 0, (0.45, 0.4, 0.5)),
        _thing(33, "nightstand", 10.1, 0.3, 0, (0.45, 0.4, 0.5)),
        _thing(34, "lamp", 7.85, 0.25, 0.5, (0.2, 0.2, 0.4)),
        _thing(35, "lamp", 10.2, 0.25, 0.5, (0.2, 0.2, 0.4)),
        _thing(36, "clock", 10.0, 0.38, 0.5, (0.12, 0.06, 0.1)),
        _thing(37, "window", 9.0, 5.97, 0.9, (1.4, 0.06, 1.2)),
        _thing(38, "desk", 9.0, 5.6, 0, (1.3, 0.65, 0.75), facing=SOUTH),
        _thing(39, "chair", 9.0, 4.9, 0, chair, color_rgb=WHITE),
        _thing(40, "trash can", 9.4, 5.65, 0, (0.25, 0.25, 0.35)),
        _thing(41, "trash can", 6.7, 0.3, 0, (0.3, 0.3, 0.6)),
    )
    rooms = (
        Room(room_id="a", name="living room", outline=((0, 0), (7, 0), (7, 6), (0, 6))),
        Room(room_id="b", name="bedroom", outline=((7, 0), (11, 0), (11, 6), (7, 6))),
    )
    return Scene(objects=objects, rooms=rooms)
