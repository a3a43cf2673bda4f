r"""Expand the commands of the physics and chemistry packages: \braket{a}{b}, \ce{H2O}.

math-core's macros cannot do it, since these take a varying number of arguments, or parse them.
"""

import re

from papers.typesetting.chemistry import is_chemical, write_chemistry
from papers.typesetting.guard import MAX_REWRITTEN_LENGTH
from papers.typesetting.tex import match_braces

_BRAKET, _KETBRA = r"\langle #1|#2\rangle", r"|#1\rangle\langle #2|"
_MATRIX_ELEMENT = r"\langle #1|#2|#3\rangle"
_MEAN, _MEAN_IN_STATE = r"\langle #1\rangle", r"\langle #2|#1|#2\rangle"

# Each command's meaning, by its number of arguments. Authors also define \op and \ev for
# themselves, so those count only with two.
_FORMS = {
    "braket Braket": {1: _MEAN, 2: _BRAKET, 3: _MATRIX_ELEMENT},
    "innerproduct ip": {1: _MEAN, 2: _BRAKET},
    "ketbra dyad outerproduct": {1: r"|#1\rangle\langle #1|", 2: _KETBRA},
    "op": {2: _KETBRA},
    "mel matrixel matrixelement": {3: _MATRIX_ELEMENT},
    "expval expectationvalue": {1: _MEAN, 2: _MEAN_IN_STATE},
    "ev": {2: _MEAN_IN_STATE},
    "comm commutator": {2: "[#1,#2]"},
    "acomm anticommutator poissonbracket": {2: r"\{#1,#2\}"},
    "dv": {2: r"\frac{\mathrm{d}#1}{\mathrm{d}#2}"},
    "pdv": {2: r"\frac{\partial #1}{\partial #2}"},
    "ce ch": {1: "#1"},
}
_MEANINGS = {name: forms for names, forms in _FORMS.items() for name in names.split()}
_COMMAND = re.compile(rf"\\({'|'.join(_MEANINGS)})(?![a-zA-Z])\*{{0,2}}")
_SPACES = re.compile(r"\s*")
_BARE_ARGUMENT = re.compile(r"\\[a-zA-Z]+|[^\W_]")
_BARE_ARGUMENTS = {"braket": 2, "ketbra": 2, "dyad": 2, "mel": 3}


def expand_commands(tex: str) -> str:
    """Replace each package command in a formula with plain LaTeX, the innermost first."""
    for command in reversed(list(_COMMAND.finditer(tex))):
        if len(tex) > MAX_REWRITTEN_LENGTH:  # A meaning that repeats an argument doubles it.
            break
        if use := _find_arguments(tex, command, match_braces(tex)):
            arguments, end = use
            tex = tex[: command.start()] + _expand(command[1], arguments) + tex[end:]
    return tex


def find_command_end(source: str, at: int, closing_braces: dict[int, int]) -> int | None:
    """Return the end of the arguments of the package command at `at`, if one stands there."""
    command = _COMMAND.match(source, at)
    if not command or not source.startswith(("{", " {"), command.end()):
        return None
    use = _find_arguments(source, command, closing_braces)
    return use[1] if use else None


def _find_arguments(
    tex: str, command: re.Match[str], closing_braces: dict[int, int]
) -> tuple[list[str], int] | None:
    name, end = command[1], command.end()
    arguments: list[str] = []
    is_braced = tex[end : end + 4].lstrip().startswith("{")
    while len(arguments) < max(_MEANINGS[name]):
        at = spaces.end() if (spaces := _SPACES.match(tex, end)) else end
        may_be_bare = len(arguments) < _BARE_ARGUMENTS.get(name, 0) and not is_braced
        if at in closing_braces:
            arguments.append(tex[at + 1 : closing_braces[at]])
            end = closing_braces[at] + 1
        elif may_be_bare and (token := _BARE_ARGUMENT.match(tex, at)):
            arguments.append(token[0])
            end = token.end()
        else:
            break
        if name.lower() == "braket" and re.search(r"\||\\(?:mid|vert)", arguments[0]):
            break  # The braket package's own form, \braket{a|b}.
    if len(arguments) not in _MEANINGS[name] or (name == "ch" and not is_chemical(arguments[0])):
        return None
    return arguments, end


def _expand(name: str, arguments: list[str]) -> str:
    if name in ("ce", "ch"):
        return write_chemistry(arguments[0])
    meaning = _MEANINGS[name][len(arguments)]
    return "{" + re.sub(r"#(\d)", lambda slot: f"{{{arguments[int(slot[1]) - 1]}}}", meaning) + "}"
