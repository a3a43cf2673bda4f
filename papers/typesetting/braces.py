"""Tell the braces of a set, which a reader must see, from those that only group words in TeX."""

import re

_STYLED = re.compile(r"\s*\\(?:[,;:! ]|text|emph|(?![lc]?dots)[a-zA-Z]{2,}[ {\\])")  # {\bf a, b}
_ITEM = re.compile(r"\s*(?:\S+(?: \S+){0,2})?\s*")
_BOUND = r"(?:(?![a-zA-Z]{3})[^\s.…])+"
_RANGE = re.compile(rf"\s*{_BOUND} ?(?:\.\.\.?|…|\\[lc]?dots) ?{_BOUND}\s*")
_CONDITION = re.compile(r"(.{1,40}?)(?:[:|]|\\mid| such that | s\.t\. )(.+)", re.DOTALL)
_VARIABLE = re.compile(r"(?<![^\W\d_])[^\W\d_](?![^\W\d_])")
_RELATION = re.compile(r"[<>=≤≥≠∈]|\\(?:[lgn]eq?|in)\b")
_PROSE_WORD = re.compile(r"(?<![\\a-zA-Z_])[a-zA-Z]{3,}(?![\w(])")

_LINKING_WORD = re.compile(
    r"\s*(?:moreover|however|furthermore|therefore|thus|hence|indeed|instead|finally|meanwhile"
    r"|nevertheless|consequently|additionally|specifically|notably|importantly|e\.g\.|i\.e\.),",
    re.IGNORECASE,
)
_GRAMMAR_WORD = (
    "(?:we|it|they|this|these|that|which|the|our|its|their|is|are|was|were|has|have|can|and|but"
    "|as|by|for|in|of|on|to|with)"
)
# "We show" and "leads to" are pieces of a sentence. "Bag of words" and a lone "and" may be members.
_CLAUSE = re.compile(rf"(?i)^{_GRAMMAR_WORD} | {_GRAMMAR_WORD}$| (?:is|are) |^we$")


def is_set(inside: str, before: str) -> bool:
    """Judge a pair of braces by what they hold, and by the few characters before them."""
    if _STYLED.match(inside):
        return False
    if inside.strip() and before.rstrip().endswith(tuple("∈∉∪∩⊂⊆")):
        return True
    return bool(_RANGE.fullmatch(inside)) or _has_condition(inside) or _is_list(inside, before)


def _has_condition(inside: str) -> bool:
    """Recognise {x : x > 0} and {n | n is odd}, but not {Q: why} or {Step 1: training}."""
    parts = _CONDITION.fullmatch(inside)
    if not parts or len(_PROSE_WORD.findall(parts[1])) > 1:
        return False
    variables = set(_VARIABLE.findall(parts[1]))
    if _PROSE_WORD.search(parts[1]):
        variables -= {"a", "A", "I"}
    is_reused = not variables.isdisjoint(_VARIABLE.findall(parts[2]))
    return is_reused or bool(variables and _RELATION.search(parts[2]))


def _is_list(inside: str, before: str) -> bool:
    """Recognise {red, green, blue}, but not {Moreover, we} or the number {10,000}."""
    items = re.split(r"(?<!\\)[,;|]", inside)
    if len(items) < 2 or not all(map(_ITEM.fullmatch, items)):
        return False
    if re.search(r"(?<!\.)[.,;:!?]\s*$|^\s*,|^\d+(?:,\d{3})*,000$", inside):
        return False
    starts_sentence = not before.strip() or before.rstrip()[-1] in ".!?"
    if _LINKING_WORD.match(inside) or (
        starts_sentence and re.match(r"\s*[A-Z][a-z]+[^,]*,\s+[a-z]", inside)
    ):
        return False
    return not any(_CLAUSE.search(item.strip()) for item in items)
