"""Sweet Home 3D plans, written here as the program saves them."""

import math
import zipfile

import numpy as np
import pytest
import shapely

from xiao_hei_core.errors import InputError
from xiao_hei_eval.episode import open_episode
from xiao_hei_sim import open_world
from xiao_hei_sim.gazebo.export import Export
from xiao_hei_sim.homes import load_home
from xiao_hei_sim.state import load_world, save_world

WEDGE = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0 1 0\nv 1 1 0\nf 1 2 3 4\nf 1 5 6 2\nf 4 3 6 5\nf 1 4 5\nf 2 6 3\n"
OWN = "com/eteks/sweethome3d/io/resources"
# A round wall at the top of the first room, a slanted one in the second, and a narrow door between them.
PLAN = f"""<?xml version='1.0'?>
<home version='7000' wallHeight='250.0'>
  <wall id='a' wallAtEnd='b' xStart='0' yStart='0' xEnd='400' yEnd='0' thickness='10' arcExtent='1.5'/>
  <wall id='b' wallAtEnd='c' xStart='400' yStart='0' xEnd='650' yEnd='0' thickness='10'/>
  <wall id='c' wallAtEnd='d' xStart='650' yStart='0' xEnd='750' yEnd='350' thickness='10' rightSideColor='FF3050C0'/>
  <wall id='d' wallAtEnd='e' xStart='750' yStart='350' xEnd='0' yEnd='350' thickness='10'/>
  <wall id='e' wallAtEnd='a' xStart='0' yStart='350' xEnd='0' yEnd='0' thickness='10'/>
  <wall id='f' xStart='400' yStart='0' xEnd='400' yEnd='350' thickness='8'/>
  <room name='Büro #2'>
    <point x='404' y='5'/><point x='646' y='5'/><point x='743' y='345'/><point x='404' y='345'/></room>
  <room name='Terrace'>
    <point x='0' y='355'/><point x='300' y='355'/><point x='300' y='500'/><point x='0' y='500'/></room>
  <doorOrWindow name='Door' model='1' x='400' y='250' angle='1.5707964' width='73' depth='14' height='208'/>
  <doorOrWindow name='Front door' model='{OWN}/door.obj' x='150' y='350' width='90' depth='14' height='208'/>
  <doorOrWindow catalogId='eTeks#window85x123' name='Fenster' model='{OWN}/window85x123.obj' x='0' y='150'
    elevation='90' angle='4.712389' width='90' depth='20' height='120'/>
  <furnitureGroup name='Corner'>
    <pieceOfFurniture catalogId='eTeks#squareTable' name='Coffee table' model='{OWN}/squareTable.obj' x='200' y='0'
      width='100' depth='55' height='45'/>
    <pieceOfFurniture catalogId='eTeks#flowers' name='Blumen' model='1' x='200' y='0' elevation='45'
      width='15' depth='15' height='30'/>
  </furnitureGroup>
  <pieceOfFurniture catalogId='Other#leatherSofa2' name='Canapé' model='1' x='520' y='50' width='190' depth='85'
    height='80' color='FFB92323'/>
  <pieceOfFurniture name='Carpet' model='1' x='300' y='250' width='150' depth='150' height='2'/>
  <pieceOfFurniture name='Chair' visible='false' model='1' x='100' y='100' width='40' depth='40' height='90'/>
</home>
"""


def saved(folder, plan=PLAN, name="flat.sh3d"):
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Home.xml", plan)
        archive.writestr("1", WEDGE)
    return str(folder / name)


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("drawn"))


def test_it_has_the_rooms_walls_and_furniture_that_were_drawn(flat, settings):
    home = load_home(flat, 0, settings)
    things = {each.label: each for each in home.truth().objects}
    assert [room.name for room in home.rooms] == ["büro", "room"]
    assert set(things) == {"door", "window", "coffee table", "vase", "sofa", "rug"}
    sofa = things["sofa"]
    assert (*sofa.position, *sofa.size, sofa.yaw) == pytest.approx((5.2, -0.5, 0.4, 0.85, 1.9, 0.8, -math.pi / 2))
    assert (sofa.room, sofa.color_rgb) == ("büro", (185, 35, 35))
    assert things["vase"].relations[0].object_id == things["coffee table"].object_id
    assert home.floor().bounds[3] == pytest.approx(2 * math.tan(1.5 / 4) - 0.05, abs=0.02)  # the round wall's crown
    assert shapely.contains_xy(home.floor(), [4, 4, 1.5], [-2.5, -1.5, -4]).tolist() == [True, False, False]


def test_no_ray_leaves_it_and_a_saved_world_is_the_same(flat, settings, tmp_path):
    world = open_world(flat, 0, "rgbd", settings)
    assert world.scan().hit.all()
    save_world(world, tmp_path / "world.json")
    assert np.array_equal(load_world(tmp_path / "world.json", settings).capture().image, world.capture().image)
    assert Export(tmp_path / "out", world.home, "rgbd").write().read_text().count('"wall_') == len(world.home.slabs)


def test_a_plan_whose_walls_do_not_close_is_closed(settings, tmp_path):
    open_ended = PLAN.replace("xStart='650' yStart='0'", "xStart='740' yStart='315'")
    assert open_world(saved(tmp_path, open_ended), 0, "rgbd", settings).scan().hit.all()


def test_the_robot_gets_through_the_narrow_door_and_over_the_rug(flat, sim_labels):
    with open_episode(world := open_world(flat, 0, "rgbd", sim_labels), sim_labels) as episode:
        assert [episode.ask(f"Find the {thing}.").label for thing in ("sofa", "vase")] == ["sofa", "vase"]
    assert world.contacts == 0 and {world.home.room_at(*pose.xy).name for pose in world.path[::5]} == {"büro", "room"}


def test_a_bare_plan_in_another_encoding_is_the_same_and_a_box_stands_for_a_missing_model(flat, settings, tmp_path):
    (tmp_path / "Home.XML").write_text(PLAN.replace("\n", "\r\n"), encoding="utf-16")
    bare, whole = (load_home(each, 0, settings) for each in (str(tmp_path / "Home.XML"), flat))
    assert bare.rooms == whole.rooms and [each.box for each in bare.pieces] == [each.box for each in whole.pieces]


def test_only_the_ground_floor_is_taken(settings, tmp_path):
    levels = "<level id='cellar' elevation='-260'/><level id='ground' elevation='0'/>"
    cellar = "<wall level='cellar' xStart='0' yStart='200' xEnd='400' yEnd='200' thickness='10'/>"
    plan = PLAN.replace("<wall ", "<wall level='ground' ").replace("</home>", f"{levels}{cellar}</home>")
    assert len(load_home(saved(tmp_path, plan), 0, settings).rooms) == 2


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        (PLAN[:400], "damaged"),
        ("<robot/>", "no Sweet Home 3D plan"),
        ("<home/>", "no room"),
        (PLAN.replace("xEnd='650'", "xEnd='6,5'"), "xEnd of wall 'b' is '6,5'"),
        (PLAN.replace("width='190'", "width='NaN'"), "width of pieceOfFurniture 'Canapé'"),
        (PLAN.replace("</home>", "<wall/>" * 400 + "</home>"), "406 walls"),
        (PLAN + " " * 10_000_000, "unpacks to over"),
    ],
    ids=range(7),
)
def test_a_fault_is_named(settings, tmp_path, plan, cause):
    with pytest.raises(InputError, match=rf"flat\.sh3d: .*{cause}"):
        load_home(saved(tmp_path, plan), 0, settings)


def test_a_file_of_an_old_program_says_how_to_save_it(settings, tmp_path):
    with zipfile.ZipFile(tmp_path / "old.sh3d", "w") as archive:
        archive.writestr("Home", b"\xac\xed")
    with pytest.raises(InputError, match=r"5\.3 or later"):
        load_home("old.sh3d", 0, settings)
