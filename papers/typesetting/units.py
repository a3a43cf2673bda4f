r"""Spell out siunitx's quantities: \SI{374}{\micro\second} is "374 µs"."""

import re

from papers.typesetting.command_tables import NARROW_SPACE
from papers.typesetting.plain import resolve_marks, write_superscript
from papers.typesetting.tex import COMMAND

# siunitx spells units out.
_UNITS = {
    "femto": "f", "pico": "p", "nano": "n", "micro": "µ", "milli": "m", "centi": "c", "kilo": "k",
    "mega": "M", "giga": "G", "tera": "T", "peta": "P", "meter": "m", "metre": "m", "second": "s",
    "minute": "min", "hour": "h", "day": "d", "gram": "g", "kilogram": "kg", "kelvin": "K",
    "hertz": "Hz", "joule": "J", "watt": "W", "volt": "V", "ampere": "A", "ohm": "Ω", "tesla": "T",
    "newton": "N", "pascal": "Pa", "farad": "F", "mole": "mol", "litre": "L", "liter": "L",
    "electronvolt": "eV", "barn": "b", "parsec": "pc", "angstrom": "Å", "decibel": "dB",
    "byte": "B", "radian": "rad", "degree": "°", "celsius": "°C", "degreeCelsius": "°C",
    "arcsecond": "″", "arcminute": "′", "percent": "%", "per": "/", "squared": "²", "cubed": "³",
    "um": "µm", "us": "µs", "mu": "µ", ",": NARROW_SPACE,
}  # fmt: skip

_ARGUMENT = r"\{((?:[^{}]|\{[^{}]{0,20}\}){0,120})\}"
QUANTITY = re.compile(
    r"\\(?:(?:SI|qty|qtyproduct)|(SIrange|qtyrange)|(si|unit)|(num|ang))(?:\[[^\]]{0,80}\])?"
    rf"(?(2)|{_ARGUMENT})(?(1){_ARGUMENT})(?(3)|{_ARGUMENT})"
)
_POWERS = {"square": "²", "cubic": "³"}
_PREFIXED_POWER = re.compile(r"\\(square|cubic)((?:\\(?:[a-z]+[oi]|mega|giga))?\\[a-z]+)")


def spell_quantity(quantity: re.Match[str]) -> str:
    """Return the text of a match of QUANTITY."""
    number = "–".join(_spell_number(part) for part in quantity.group(4, 5) if part)
    unit = "°" if quantity[3] == "ang" else quantity[6] or ""
    unit = re.sub(r"(?<=[a-zA-Z]) (?=\\)", "", unit)
    unit = _PREFIXED_POWER.sub(lambda match: match[2] + _POWERS[match[1]], unit)
    unit = COMMAND.sub(lambda match: _UNITS.get(match[1], match[1]), unit)
    unit = re.sub(r"\^\{?(-?\d+)\}?", lambda match: _raise(match[1]), unit)
    unit = re.sub("[.~]", NARROW_SPACE, re.sub("[{}$]", "", unit))
    return number + (NARROW_SPACE if number and unit.strip("%°′″") else "") + unit


def _spell_number(number: str) -> str:
    number = re.sub(r"\\pm|\+-", "±", number)
    number = re.sub(r"(\d?)[eE]\+?(-?\d+)", _spell_power, number)
    return re.sub(r"[\\{}$]", "", number).replace("-", "−")


def _spell_power(power: re.Match[str]) -> str:
    return f"{power[1] and power[1] + '×'}10{_raise(power[2])}"


def _raise(exponent: str) -> str:
    return resolve_marks(write_superscript(exponent))
