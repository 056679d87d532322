"""The grammar of the noun in a noun phrase.

compounds := compound ("or" compound)* | "one"
compound  := noun+ ["of" noun+]
"""

from xiao_hei_core.language.query import ANYTHING, EITHER
from xiao_hei_core.language.tokens import NOUNS, Reader

MAX_COMPOUND = 6  # nouns in a row that make one name
ONE = "one"  # stands for a noun that the sentence gives elsewhere; `phrases.resolve` replaces it


def compounds(reader: Reader) -> tuple[str | None, bool]:
    """ "A vase or a lamp", and "how many cups and bowls", as one noun."""
    counted = reader.peek(-1).kind == "count"
    noun, plural = _compound(reader)
    while noun not in (None, ONE) and (reader.at("or") or (counted and reader.at("and", "comma"))):
        start = reader.position
        reader.take_all("or", "and", "comma")
        reader.take("determiner")
        other = _compound(reader)[0] if reader.at("noun") else None
        if other is None:
            reader.rewind(start)
            break
        noun = f"{noun}{EITHER}{other}"
    return noun, plural


def _compound(reader: Reader) -> tuple[str | None, bool]:
    """A run of nouns as one compound, and whether it is plural."""
    if reader.at("one") and reader.peek(1).kind != "noun":
        return ONE, reader.take("one") is not None and reader.peek(-1).text == "ones"
    reader.take("one")
    words: list[str] = []
    plural = False
    while len(words) < MAX_COMPOUND and (reader.at("noun") or (reader.at("unknown") and not plural)):
        token = reader.peek()
        if words and token.kind == "unknown" and token.text.endswith("ing") and reader.peek(1).kind != "noun":
            break  # a verb: "the picture depicting a tree"
        words.append(token.meaning)
        plural = token.plural
        reader.position += 1
    if words and reader.at("of") and reader.peek(1).kind in NOUNS:
        words.append("of")
        reader.position += 1
        while len(words) < 2 * MAX_COMPOUND and (content := reader.take(*NOUNS)):
            words.append(
                content.meaning + "s" * content.plural if content.text != content.meaning + "es" else content.text
            )
    noun = " ".join(words)
    return (ANYTHING if noun in ("thing", "item", "something", "anything") else noun or None), plural
