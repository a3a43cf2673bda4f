"""Parse the TeX that prose and formulas share: commands, braces and accents."""

import re
import unicodedata

MAX_DEPTH = 20

ACCENTS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306",
    ".": "\u0307", '"': "\u0308", "h": "\u0309", "r": "\u030a", "H": "\u030b", "v": "\u030c",
    "d": "\u0323", "c": "\u0327", "k": "\u0328", "b": "\u0331",
}  # fmt: skip
LETTERS = {
    "aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "dh": "ð", "DH": "Ð", "dj": "đ", "DJ": "Đ",
    "i": "ı", "j": "ȷ", "l": "ł", "L": "Ł", "ng": "ŋ", "NG": "Ŋ", "o": "ø", "O": "Ø", "oe": "œ",
    "OE": "Œ", "ss": "ß", "th": "þ", "TH": "Þ",
}  # fmt: skip

COMMAND = re.compile(r"\\([a-zA-Z]+|.)", re.DOTALL)
_LETTER = r"\\(?:[ijoO]|ae|AE)(?![a-zA-Z]) ?|[^\W\d_]"
_MARK = r"""\\([`'^~=."]|[uhrHvdckb](?![a-zA-Z]))\s?"""
# Vietnamese stacks two accents on a letter: \~{\^e}.
ACCENTED = re.compile(rf"{_MARK}(\{{ ?)?(?:{_MARK})?(\{{)?({_LETTER})(?(4)\}})(?(2) ?\}})")

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_UNWANTED = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069"
    "\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]"
)
_ODD_SPACE = re.compile("[\t\v\f\u2028\u2029]")


def clean(source: str) -> str:
    """Drop what a database, a feed or a reader cannot take: controls, surrogates, overrides."""
    if not source.isprintable():
        source = source.replace("\r\n", "\n").replace("\r", "\n")
        source = _ODD_SPACE.sub(" ", _UNWANTED.sub("", source))
    return source.strip()


def match_braces(source: str) -> dict[int, int]:
    """Map the position of each opening brace to that of its partner, where it has one."""
    partners, opened = {}, []
    for brace in _BRACE.finditer(source):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            partners[opened.pop()] = brace.start()
    return partners


def balance_braces(source: str) -> str:
    """Drop closing braces that close nothing, and close whatever is left open."""
    depth = 0

    def keep(brace: re.Match[str]) -> str:
        nonlocal depth
        if brace[0] == "}" and not depth:
            return ""
        depth += (brace[0] == "{") - (brace[0] == "}")
        return brace[0]

    return _BRACE.sub(keep, source) + "}" * depth


def compose(accented: re.Match[str]) -> str:
    """Return the letter that a match of ACCENTED spells."""
    letter = accented[5].strip("\\ ")
    if accented[5].startswith("\\"):
        letter = LETTERS[letter]
    letter = {"ı": "i", "ȷ": "j"}.get(letter, letter)
    marks = ACCENTS.get(accented[3], "") + ACCENTS[accented[1]]
    return unicodedata.normalize("NFC", letter + marks)


def decode_character(code: str) -> str:
    r"""Read the argument of MathJax's \unicode: "x2013" or "8211"."""
    if not re.fullmatch(r"0?[xX][0-9a-fA-F]{1,5}|[0-9]{1,6}", code := code.strip()):
        return code
    number = int(code) if code.isdigit() else int(code.lower().partition("x")[2], 16)
    return chr(number) if chr(number).isprintable() else " "
