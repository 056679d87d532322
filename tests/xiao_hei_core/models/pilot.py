"""A scripted stand-in for the model. It keeps no state, and knows only what each request says."""

import math
import re

from .server import call

NEAR_M = 2.5


def pilot(request):
    return {"propose_waypoint": _explore, "propose_or_arrive": _seek, "answer_object_reference": _answer}[request.tool](
        request
    )


def _wanted(request):
    """The noun of "Find the X" or "Find the X on the Y", and the row of the surest object that fits."""
    noun, under = re.search(r'^Question: "Find the (.+?)(?: on the (.+?))?\.?"$', request.text, re.MULTILINE).groups()
    things = request.table("Objects")
    places = {f"on {row['id']}" for row in things if row["label"] == under}
    rows = [row for row in things if row["label"] == noun and (not under or places & set(row["notes"].split("; ")))]
    return noun, max(rows, key=lambda row: row["confidence"], default=None)


def _explore(request):
    frontiers = request.table("Frontiers")
    if not frontiers:
        return call(rationale="Nothing is left to see.", done=True)
    return call(rationale="See more.", done=False, frontier=frontiers[0]["number"])


def _seek(request):
    noun, row = _wanted(request)
    if row is None:
        return _explore(request)
    robot = [float(value) for value in re.search(r"The robot is at \((.+?), (.+?)\)", request.text).groups()]
    errand = f"Look at object {row['id']}."
    if errand in request.text and math.dist(robot, row["centre x y z"][:2]) <= NEAR_M:
        return call(rationale=f"The {noun} is here.", done=True)
    return call(rationale=errand, done=False, object_id=row["id"])


def _answer(request):
    noun, row = _wanted(request)
    return call(object_id=row and row["id"], label=noun, rationale=f"It is the surest {noun}.")
