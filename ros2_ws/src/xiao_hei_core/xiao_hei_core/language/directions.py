"""The grammar of routes.

route := (["after" | "before"] ["avoid" | "do not" | "without"] step | "then" | anything else, which is ignored)*
step  := ("go to" | "pass by" | "via" | "to") description | "take the path between" description ["and" description]
"""

from xiao_hei_core.language import phrases
from xiao_hei_core.language.compounds import ONE
from xiao_hei_core.language.query import ANYTHING, Action, Description, Step, in_room
from xiao_hei_core.language.tokens import Reader, Token

VERBS = ("go", "pass", "gap")
_ACTIONS: dict[str, Action] = {"go": "go_near", "pass": "pass_near", "gap": "pass_between"}


def route(reader: Reader) -> tuple[list[Step], list[Step]]:
    """The legs in driving order, and what to avoid."""
    legs: list[Step] = []
    avoid: list[Step] = []
    postponed: list[Step] = []  # "before going to A, ..." waits for the leg that follows
    forbidding = False
    while not reader.at("end"):
        start, before = reader.position, reader.peek(-1)
        if reader.peek().kind == "ordinal" or reader.peek().text == "last":
            reader.position += 1  # "first", "second": the order of speaking already tells
            continue
        order = reader.take("after", "before")
        reader.take_all("filler")
        refusal = reader.take("avoid", "not", "without")
        reader.take_all("filler")
        verb = reader.peek()
        # A step with no verb of its own goes on in the manner of the last: "avoid the sofa and the bed".
        carried = forbidding and verb.kind not in (*VERBS, "to") and before.kind in ("and", "or", "comma", "not")
        step = _step(reader, bare=bool(refusal or order) or before.kind in ("and", "or", "then", "comma", "ordinal"))
        if step is None:
            reader.rewind(start)
            reader.skip()
            continue
        forbidding = refusal is not None or carried or (forbidding and before.kind == "or")
        if forbidding:
            avoid.append(step.model_copy(update={"action": "pass_near"}) if step.action == "go_near" else step)
        elif order and order.kind == "before" and (not legs or before.kind in ("stop", "then")):
            postponed.append(step)
        elif before.kind == "and" and verb.kind == "determiner" and legs and legs[-1].action == "pass_near":
            legs.append(step.model_copy(update={"action": "pass_near"}))  # "pass the sofa and the table"
        elif _comes_earlier(legs, order, verb, before):
            legs.insert(-1, step)
        else:
            legs += [step, *postponed]
            postponed.clear()
    return legs + postponed, avoid


def _comes_earlier(legs: list[Step], order: Token | None, verb: Token, before: Token) -> bool:
    """Whether a step precedes the leg said before it: "go to A after passing B", "go to A via B"."""
    if not legs or before.kind in ("then", "and", "stop"):
        return False
    return order.kind == "after" if order else verb.kind == "via" and legs[-1].action == "go_near"


def _step(reader: Reader, bare: bool) -> Step | None:
    token = reader.peek()
    action: Action
    if reader.take(*VERBS):
        action = _ACTIONS[token.kind]
    elif reader.take("via"):
        action = "pass_between" if token.meaning == "pass_between" else "pass_near"
    elif token.kind == "relation" and token.meaning in ("between", "near") and bare:
        reader.position += 1
        action = "pass_between" if token.meaning == "between" else "go_near"
    elif bare and (token.kind == "enter" or token.text == "through"):  # "without entering", "not through"
        reader.position += 1
        action = "pass_near"
    elif reader.take("to", "find") or bare:
        action = "pass_near" if token.text == "from" else "go_near"
    else:
        return None
    if token.kind in VERBS and reader.at("relation") and reader.peek().meaning != "between":
        reader.skip()  # "go to the left of the sofa": a leg has no side
    places = phrases.sides(reader) if action == "pass_between" else _place(reader)
    if not places:
        return None
    # In "go to the red chair, then to the blue one", the step before gives the noun.
    noun = next((one.noun for one in (places[0], reader.antecedent) if one and one.noun != ONE), ANYTHING)
    places = tuple(phrases.resolve(place, noun) for place in places)
    reader.antecedent = places[-1]
    return Step(action=action, places=places)


def _place(reader: Reader) -> tuple[Description, ...]:
    if room := phrases.room(reader):
        return (in_room(room),)
    found = phrases.description(reader)
    while found and reader.at("and", "comma"):  # "the chair near the door and closest to the sink"
        start = reader.position
        reader.position += 1
        more = [] if reader.peek().meaning == "between" or reader.at("ordinal") else phrases.qualifier(reader)
        if not more:
            reader.rewind(start)
            break
        found = found.qualified(*more)
    return (found,) if found else ()
