"""Read a backslash command in running text. Each function returns where to carry on from."""

import re
from collections.abc import Callable

from papers.typesetting import command_tables as tables
from papers.typesetting.formulas import count_arguments, typeset_formula
from papers.typesetting.packages import find_command_end
from papers.typesetting.plain import resolve_marks
from papers.typesetting.reader import Reader, Span
from papers.typesetting.tex import ACCENTED, ACCENTS, COMMAND, LETTERS, compose, decode_character
from papers.typesetting.units import QUANTITY, spell_quantity

_OPTION = re.compile(r"\*?(?:\[([^\[\]]{0,200})\])?(?:\[([^\[\]]{0,200})\])?")
_LINE_SKIP = re.compile(r"(?:\[[\d. -]{1,8}[a-z]{2}\])?")
_DIMENSION = re.compile(r" ?-?[\d.]{1,8} ?(?:pt|em|ex|mm|cm|in)")
_VERBATIM = re.compile(r"([^\w\s])(.{0,200}?)\1")
_NUMERAL = re.compile(r" ?(\{)?([0-9]{1,2})(?(1)\})")
_MATHS_ENVIRONMENT = re.compile(
    r"(?:equation|(?:fl)?align(?:at|ed)?|gather(?:ed)?|eqnarray|multline|(?:display)?math|split"
    r"|d?cases|array|[pbBvV]?matrix)\*?"
)
_BARE_ARGUMENT = re.compile(r" ?(?:\d|[^\W\d](?![a-z])|\\[a-zA-Z]+)")
# TeX drops the space after a command. Authors count on that in "\textmu m" and "\textDelta T".
_JOINS_GREEK = re.compile(r" [b-zB-HJ-Z]\b(?!-\w\w|\.\w)|(?<=mu) (?:A|eV|Hz|Jy|mol|rad)\b")
_UNIT_FOLLOWS = re.compile(r"[\d$}(][ ~]?$|\\[, ]$")


def read_command(reader: Reader, at: int, end: int) -> int:
    """Write the command whose backslash is at `at`, with its arguments."""
    source, writer = reader.source, reader.writer
    command = COMMAND.match(source, at, end)
    if not command:
        return at + 1
    name, after = command[1], command.end()

    if name in ACCENTS and (accented := ACCENTED.match(source, at, end)):
        writer.write(compose(accented))
        return accented.end()
    if name in ("(", "[") and (closed := _read_bracketed_formula(reader, at, end)):
        return closed
    if quantity := QUANTITY.match(source, at, end):
        writer.write(" ".join(spell_quantity(quantity).split("\n")))
        return quantity.end()
    if (stop := find_command_end(source, at, reader.closing_braces)) and stop <= end:
        return reader.read_formula((at, stop), (at, stop), display=False)
    if name in _READERS and (read_to := _READERS[name](reader, at, after, end)):
        return read_to
    if name in LETTERS:
        writer.write(LETTERS[name])
        is_unit = name == "AA" and _UNIT_FOLLOWS.search(source, max(0, at - 2), at)
        return after + (source.startswith(" ", after, end) and not is_unit)
    if name in tables.SYMBOLS:
        return _read_symbol(reader, name, after, end)
    if (read_to := _read_markup(reader, name, after, end)) is not None:
        return read_to
    if not (name.isascii() and name.isalpha()):
        writer.write(name)
        return after
    return _read_maths(reader, name, at, end) or _read_unknown(reader, name, after, end)


def _read_symbol(reader: Reader, name: str, after: int, end: int) -> int:
    symbol = tables.SYMBOLS[name]
    if symbol == tables.NARROW_SPACE:
        reader.writer.write_space(symbol)
        return after
    reader.writer.write(symbol)
    if name in tables.UPRIGHT_GREEK and _JOINS_GREEK.match(reader.source, after, end):
        return after + 1
    if name == "\\" and (skip := _LINE_SKIP.match(reader.source, after, end)):
        return skip.end()
    # Text that went through a web page and then a TeX escaper, or an abbreviation's own stop.
    extra = "amp;" if name == "&" else "." if len(symbol) > 1 and symbol.endswith(".") else ""
    return after + len(extra) if reader.source.startswith(extra, after, end) else after


def _read_markup(reader: Reader, name: str, after: int, end: int) -> int | None:
    writer = reader.writer
    if name in tables.STYLES:
        if group := reader.find_group(after, end):
            reader.read(*group, tables.STYLES[name])
        return group[1] + 1 if group else after
    if name in tables.CITATIONS:
        return _read_citation(reader, after, end)
    if name in tables.HIDDEN_ARGUMENT:
        group = reader.find_group(_skip_options(reader, after, end), end)
        writer.write(" " if name == "hspace" else "")
        return group[1] + 1 if group else after
    if name in tables.SWITCHES:
        writer.add_style(tables.SWITCHES[name])
        return after + reader.source.startswith(" ", after, end)
    if name in tables.BREAKS:
        writer.break_paragraph()
        return after
    if name == "rm":
        return after + reader.source.startswith(" ", after, end)
    return after if name in tables.SILENT else None


def _skip_options(reader: Reader, at: int, end: int) -> int:
    options = _OPTION.match(reader.source, at, end)
    return options.end() if options else at


def _find_two_groups(reader: Reader, at: int, end: int) -> tuple[Span, Span] | None:
    first = reader.find_group(at, end)
    second = first and reader.find_group(first[1] + 1, end)
    return (first, second) if first and second else None


def _read_bracketed_formula(reader: Reader, at: int, end: int) -> int | None:
    display = reader.source[at + 1] == "["
    close = reader.source.find("\\]" if display else "\\)", at + 2, end)
    if close < 0:
        reader.writer.write(reader.source[at + 1])
        return at + 2
    if display:
        return reader.read_display((at, close + 2), (at + 2, close), end)
    return reader.read_formula((at, close + 2), (at + 2, close), display=False)


def _read_citation(reader: Reader, after: int, end: int) -> int:
    options = _OPTION.match(reader.source, after, end)
    keys = options and reader.find_group(options.end(), end)
    if not options or not keys:
        return after
    names = (key.strip() for key in reader.source[slice(*keys)].split(","))
    reader.writer.write_space(" ")
    reader.writer.write("[")
    if options[2] is not None and options[1]:
        reader.read(*options.span(1))
        reader.writer.write(" ")
    reader.writer.write(re.sub(r"[\\{}$\n]", "", ", ".join(names)))
    note = 1 if options[2] is None else 2
    if options[note]:
        reader.writer.write(", ")
        reader.read(*options.span(note))
    reader.writer.write("]")
    return keys[1] + 1


def _read_maths(reader: Reader, name: str, at: int, end: int) -> int | None:
    r"""Read a maths command that has no dollars round it: \alpha, \mathbb{R}^n, \frac{a}{b}."""
    source = reader.source
    stop = after = at + 1 + len(name)
    arguments = count_arguments(name)
    if arguments is None:
        return _read_split_name(reader, name, after, end)
    if arguments:
        stop = _skip_options(reader, after, end)
    for _ in range(arguments):
        if group := reader.find_group(stop, end):
            stop = group[1] + 1
        elif token := _BARE_ARGUMENT.match(source, stop, end):
            stop = token.end()
    stop = reader.skip_scripts(stop, end)
    if not (formula := typeset_formula(source[at:stop])):
        return None
    if stop > after:
        reader.writer.write_formula(formula)
    else:
        reader.writer.write(resolve_marks(formula.text) or " ")
    return stop


def _read_split_name(reader: Reader, name: str, after: int, end: int) -> int | None:
    r"""Read \r{ho} as \rho: some tools mistake the first letter of a name for an accent."""
    group = reader.find_group(after, end)
    if name not in ACCENTS or not group:
        return None
    whole = name + reader.source[slice(*group)]
    symbol = typeset_formula(f"\\{whole}") if count_arguments(whole) == 0 else None
    text = tables.SYMBOLS.get(whole) or (symbol and resolve_marks(symbol.text))
    if not text:
        return None
    reader.writer.write(text)
    return group[1] + 1


def _read_unknown(reader: Reader, name: str, after: int, end: int) -> int:
    r"""Show an author's own macro by name, unless it only wraps a phrase, as \revised{…} does."""
    reader.writer.unknown_macros += 1
    group = reader.find_group(after, end) if reader.source.startswith("{", after) else None
    argument = reader.source[slice(*group)].strip() if group else ""
    if " " not in argument:
        reader.writer.write(f"{name} " if argument else name)
    return after


def _read_environment(reader: Reader, at: int, after: int, end: int) -> int | None:
    group = reader.find_group(after, end)
    if not group:
        return None
    name = reader.source[slice(*group)]
    if reader.source.startswith("\\begin", at) and _MATHS_ENVIRONMENT.fullmatch(name):
        closing = f"\\end{{{name}}}"
        if (close := reader.source.find(closing, group[1], end)) >= 0:
            span = (at, close + len(closing))
            if name == "math":
                return reader.read_formula(span, span, display=False)
            return reader.read_display(span, span, end)
    reader.writer.break_paragraph()
    return _skip_options(reader, group[1] + 1, end)


def _read_item(reader: Reader, at: int, after: int, end: int) -> int:
    reader.writer.break_paragraph()
    label = _OPTION.match(reader.source, after, end)
    if label and label[1]:
        reader.read(*label.span(1))
        reader.writer.write(" ")
        return label.end()
    reader.writer.write("• ")
    return after


def _read_href(reader: Reader, at: int, after: int, end: int) -> int | None:
    if not (groups := _find_two_groups(reader, after, end)):
        return _read_url(reader, at, after, end)
    reader.write_link(reader.source[slice(*groups[0])], *groups[1])
    return groups[1][1] + 1


def _read_url(reader: Reader, at: int, after: int, end: int) -> int:
    if group := reader.find_group(after, end):
        reader.write_url(reader.source[slice(*group)])
    return group[1] + 1 if group else after


def _enclose(opening: str, closing: str) -> Callable[[Reader, int, int, int], int | None]:
    def read(reader: Reader, at: int, after: int, end: int) -> int | None:
        if not (group := reader.find_group(after, end)):
            return None
        reader.writer.write(opening)
        reader.read(*group)
        reader.writer.write(closing)
        return group[1] + 1

    return read


def _read_first_of_two(reader: Reader, at: int, after: int, end: int) -> int | None:
    if groups := _find_two_groups(reader, after, end):
        reader.read(*groups[0])
    return groups[1][1] + 1 if groups else None


def _read_ensured_maths(reader: Reader, at: int, after: int, end: int) -> int | None:
    group = reader.find_group(after, end)
    return reader.read_formula((at, group[1] + 1), group, display=False) if group else None


def _read_ion(reader: Reader, at: int, after: int, end: int) -> int | None:
    if not (groups := _find_two_groups(reader, after, end)):
        return None
    reader.read(*groups[0])
    state = re.sub(r"\\[a-z]+|\W", "", reader.source[slice(*groups[1])])
    reader.writer.write(tables.NARROW_SPACE + tables.ROMAN_NUMERALS.get(state, state.upper()))
    return groups[1][1] + 1


def _read_numeral(reader: Reader, at: int, after: int, end: int) -> int | None:
    if not (number := _NUMERAL.match(reader.source, after, end)):
        return None
    numeral = tables.ROMAN_NUMERALS.get(number[2], number[2])
    is_lower = reader.source.startswith("\\romannumeral", at) and not reader.source.endswith(
        "\\expandafter{", 0, at
    )
    reader.writer.write(numeral.lower() if is_lower else numeral)
    return number.end()


def _read_verbatim(reader: Reader, at: int, after: int, end: int) -> int | None:
    if verbatim := _VERBATIM.match(reader.source, after, end):
        reader.writer.write_styled(verbatim[2], tables.CODE)
    return verbatim.end() if verbatim else None


def _read_character(reader: Reader, at: int, after: int, end: int) -> int | None:
    if group := reader.find_group(after, end):
        reader.writer.write(decode_character(reader.source[slice(*group)]).replace("\n", " "))
    return group[1] + 1 if group else None


def _read_skip(reader: Reader, at: int, after: int, end: int) -> int:
    reader.writer.write(" ")
    dimension = _DIMENSION.match(reader.source, after, end)
    return dimension.end() if dimension else after


# Each takes the positions of the backslash, the end of the name and the end of the group.
_READERS: dict[str, Callable[[Reader, int, int, int], int | None]] = {
    "begin": _read_environment,
    "end": _read_environment,
    "item": _read_item,
    "href": _read_href,
    "url": _read_url,
    "footnote": _enclose(" (", ")"),
    "thanks": _enclose(" (", ")"),
    "eqref": _enclose("(", ")"),
    "enquote": _enclose("“", "”"),
    "texorpdfstring": _read_first_of_two,
    "ensuremath": _read_ensured_maths,
    "ion": _read_ion,
    "romannumeral": _read_numeral,
    "RN": _read_numeral,
    "rom": _read_numeral,
    "verb": _read_verbatim,
    "unicode": _read_character,
    "vskip": _read_skip,
    "hskip": _read_skip,
    "kern": _read_skip,
}
