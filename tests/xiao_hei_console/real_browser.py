"""The console in Chromium: `make test-browser`."""

import json
import math
import subprocess
from pathlib import Path

import shapely
from PIL import Image
from playwright.sync_api import expect

from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.scene.model import Room, Scene, SceneObject

MARKUP = "<img src=x onerror=alert(1)>"
HALL = """
format: xiao_hei.home
version: 1
rooms: [{name: living room, bounds: [0, 0, 5, 3.6]}]
start: {at: [0.8, 1.8]}
objects: [{kind: sofa, at: [4.45, 1.8], facing_deg: 180}]
"""
MARKED_PIXELS = """() => {
  const canvas = document.getElementById("plan");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, at) => at % 4 == 0 && red == 0xe8 && data[at + 1] == 0x59).length;
}"""


def say(page, sentence):
    page.get_by_label("Say something").fill(sentence)
    page.keyboard.press("Enter")


def saved(*labels):
    things = [
        SceneObject(object_id=n, label=label, position=(1 + 2 * n, 1, 0.4), size=(0.6, 0.6, 0.8), room="den_1")
        for n, label in enumerate(labels)
    ]
    room = Room(room_id="den_1", name="den", outline=[(0, 0), (8, 0), (8, 3), (0, 3)])
    save_scene(Scene(objects=things, rooms=[room]), file := Path("scene.json"))
    return file


def test_it_is_stopped_asked_renamed_and_restarted(console, visit, den):
    robot = console("--home", den, "--memory", "memory", "--port", 0)
    page = visit(robot.url)
    start = robot.until("status", lambda status: status["pose"])["pose"]
    robot.until("status", lambda status: status["goal"] and math.dist(status["pose"][:2], start[:2]) > 0.2)
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("status")).to_have_text("Stopped until you resume")
    stood = robot.until("status", lambda status: status["halted"])
    later = robot.until("status", lambda status: status["camera"]["stamp"] > stood["camera"]["stamp"] + 2)
    assert later["pose"] == stood["pose"] and later["busy"]
    page.get_by_role("button", name="Resume").click()
    robot.until("status", lambda status: status["pose"] != stood["pose"])

    assert page.evaluate(MARKED_PIXELS) == 0
    say(page, "Where is the sofa?")
    expect(page.get_by_role("log")).to_contain_text("The sofa is in the living room")
    expect(page.get_by_alt_text("The sofa, marked in a photo")).to_have_js_property("complete", True)
    assert page.get_by_alt_text("The sofa, marked in a photo").evaluate("image => image.naturalWidth")
    expect(page.locator("#plan")).to_have_attribute("aria-description", "Marked: sofa")
    assert page.evaluate(MARKED_PIXELS) > 100
    other = page.context.new_page()
    other.goto(robot.url)
    expect(other.get_by_role("log")).to_contain_text("The sofa is in the living room")

    page.get_by_role("tab", name="Rooms and zones").click()
    page.get_by_label("Name of the living room").fill("snug")
    page.keyboard.press("Enter")
    expect(other.get_by_role("log")).to_contain_text("the snug from now on")
    robot.process.kill()
    expect(other.get_by_role("status")).to_contain_text("No connection")
    console("--memory", "memory", "--port", robot.port).until("status", lambda status: status["ready"])
    expect(other.get_by_role("log")).to_be_empty()
    other.get_by_role("tab", name="Rooms and zones").click()
    expect(other.get_by_label("Name of the snug")).to_have_value("snug")


def test_a_drawn_zone_is_driven_round_and_lasts_until_it_is_deleted(console, visit):
    Path("hall.yaml").write_text(HALL)
    robot = console("--home", "hall.yaml", "--memory", "memory", "--out", "run", "--port", 0)
    page = visit(robot.url, viewport={"width": 1700, "height": 700})
    robot.until("status", lambda status: status["ready"] and not status["busy"])

    def go(x):
        said = len(robot.state("chat"))
        page.request.post(f"{robot.url}api/command", data=json.dumps({"do": "go", "at": [x, 1.8]}))
        robot.until("chat", lambda chat: len(chat) > said + 1 and not chat[-1]["working"])
        assert math.dist(robot.state("status")["pose"][:2], (x, 1.8)) < 0.5

    go(0.8)
    before, stage = len(robot.state("trail")), page.locator("#plan").bounding_box()
    x, y = stage["x"] + stage["width"] / 2, stage["y"] + stage["height"] / 2
    page.get_by_role("button", name="Draw a zone").click()
    page.mouse.move(x - 70, y - 40)
    page.mouse.down()
    page.mouse.move(x - 20, y + 70, steps=3)
    page.mouse.up()
    page.get_by_role("button", name="Keep out").click()
    (drawn,) = robot.until("zones", bool)
    zone = shapely.Polygon(drawn["corners"])
    assert zone.intersects(shapely.LineString([(0.8, 1.8), (3.3, 1.8)])), "it lies across the straight way"
    go(3.3)
    assert shapely.LineString(robot.state("trail")[before:]).distance(zone) > 0.2

    robot.end()
    assert json.loads(Path("run/simulation.json").read_text())["contacts"] == 0
    robot = console("--memory", "memory", "--port", robot.port)
    assert robot.until("zones", bool) == [drawn]
    page.get_by_role("tab", name="Rooms and zones").click()
    page.get_by_role("button", name="Delete").click()
    robot.until("zones", lambda zones: not zones)
    assert json.loads(Path("memory/zones.json").read_text())["zones"] == []


def test_a_spoken_question_is_answered(console, visit):
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-s", "130", "-w", "said.wav", "How many chairs are there?"], check=True
    )
    microphone = f"--use-file-for-fake-audio-capture={Path('said.wav').absolute()}%noloop"
    flags = "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream", microphone
    page = visit(console("--scene", saved("chair", "sofa", "chair"), "--port", 0).url, flags)
    page.get_by_label("Hold to speak").hover()
    page.mouse.down()
    expect(page.get_by_placeholder("Listening…")).to_be_visible()
    page.wait_for_timeout(4000)
    page.mouse.up()
    expect(page.locator(".you")).to_contain_text("many chairs")
    expect(page.locator("#plan")).to_have_attribute("aria-description", "Marked: chair, chair")


def test_a_phone_chooses_by_button_corrects_by_keyboard_and_shows_markup_as_text(console, visit):
    home = console("--scene", file := saved("chair", MARKUP, "chair"), "--port", 0)
    written, page = file.read_bytes(), visit(home.url, viewport={"width": 360, "height": 640}, color_scheme="dark")
    say(page, "Where is the chair?")
    page.locator("#messages .choices button").nth(1).click()
    expect(page.locator("#plan")).to_have_attribute("aria-description", "Marked: chair")
    assert home.state("chat")[-1]["marked"] == [2]

    page.get_by_role("tab", name="Chat").focus()
    page.keyboard.press("ArrowRight")
    page.get_by_label("Search the objects").fill("onerror")
    expect(page.locator("#found button")).to_have_count(1)
    page.locator("#found button").press("Enter")
    expect(page.get_by_role("heading", level=2, name="onerror")).to_have_text(MARKUP)
    page.get_by_role("button", name="3D").click()
    expect(page.locator("#solid canvas")).to_be_visible()
    expect(page.locator("#solid")).to_contain_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0
    page.get_by_label("What it really is").fill("Kettles")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=2, name="Kettle")).to_be_visible()
    expect(page.get_by_role("button", name="Stop")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert file.read_bytes() == written


def test_a_thing_is_taught_from_a_photo(console, visit):
    Image.new("RGB", (3000, 2000), "red").save("mug.jpg")
    home = console("--scene", saved("cup"), "--memory", "memory", "--port", 0, XIAO_HEI_DETECTOR="owlvit")
    page = visit(home.url)
    page.locator("#photos").set_input_files("mug.jpg")
    say(page, "this is my mug")
    expect(page.get_by_role("log")).to_contain_text("I'll know your mug when I see it")
    assert len(json.loads(Path("memory/memory.json").read_text())["taught"]["my mug"]["looks"]) == 1


def test_the_token_is_asked_for_once_and_another_page_gets_nothing(console, visit):
    token = "a long enough token"
    home = console("--scene", saved("sofa"), "--port", 0, XIAO_HEI_CONSOLE_TOKEN=token)
    page = visit(home.url)
    for given, then in (("wrong", page.get_by_role("alert")), (token, page.get_by_role("tab", name="Objects 1"))):
        page.get_by_label("The console's token").fill(given)
        page.keyboard.press("Enter")
        expect(then).to_be_visible()

    elsewhere, statuses = page.context.new_page(), []
    elsewhere.on("response", lambda reply: home.url in reply.url and statuses.append(reply.status))
    elsewhere.route("http://127.0.0.1:9999/", lambda route: route.fulfill(body="<p>", content_type="text/html"))
    elsewhere.goto("http://127.0.0.1:9999/")
    sending = (
        "([url, body]) => fetch(url, {method: 'POST', mode: 'no-cors', credentials: 'include', body}).catch(String)"
    )
    elsewhere.evaluate(sending, [f"{home.url}api/command", json.dumps({"do": "say", "text": "from elsewhere"})])
    say(page, "Where is the sofa?")
    expect(page.get_by_role("log")).to_contain_text("The sofa is")
    assert "elsewhere" not in page.get_by_role("log").inner_text() and set(statuses) <= {403}
