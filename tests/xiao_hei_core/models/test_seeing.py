from xiao_hei_eval.episode import open_episode
from xiao_hei_sim import open_world

from .server import call


def test_what_boxes_cannot_tell_is_asked_of_the_best_picture(api, settings_for, flat):
    settings = settings_for(responder="scene_claude")
    api.script(call(can_tell=True, say="Yes, it looks clean."), call(can_tell=False, say="Its label is out of sight."))
    with open_episode(open_world(flat, 0, "rgbd", settings), settings) as episode:
        clean, brand = episode.ask("Is the chair clean?"), episode.ask("What brand is the chair?")
    assert (clean.type, clean.answered_by, clean.sure, brand.type) == ("fact", "claude", False, "cannot")
    assert clean.say.startswith("Yes, it looks clean.")
    blocks = api.requests[0].body["messages"][0]["content"]
    assert [block["type"] for block in blocks] == ["text", "image", "text"]
    assert "Is the chair clean?" in blocks[-1]["text"]
