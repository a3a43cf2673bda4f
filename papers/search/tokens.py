"""Cut text into tokens, the same way for a paper and for a query."""

import re
import unicodedata
from itertools import chain

from papers.lib.memo import remember_words
from papers.text.folding import fold

MAX_TOKEN_LENGTH = 40

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese: each character is a token.
_TOKEN = re.compile(
    rf"""
      [cg]\+\+ | [cfq]\# | a\*                # C++ is not C, and A* is not "a".
    | \d+ (?:\.\d+)* [a-z]*                   # "GPT4" is "GPT-4", but not "GPT-4o" or "GPT-4.5".
    | [{_UNSPACED}]
    | [^\W\d_{_UNSPACED}]+
    """,
    re.VERBOSE,
)
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
# A Greek letter is spelt out, so that "Lyman alpha" finds "Lyman-α".
_GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower()
    for code in range(ord("α"), ord("ω") + 1)
} | {"λ": "lambda"}
_SPELLINGS = str.maketrans(
    {letter: f" {name} " for letter, name in _GREEK.items()} | {"∗": "*", "♯": "#", "\xad": ""}
)
_PLAIN_KEYBOARD = str.maketrans(_GREEK | {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_HARD_TO_TYPE = re.compile("[äöüøå]|[α-ω][a-zα-ω]|[a-z][α-ω]")

_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    aliases:alias analyses:analysis annuli:annulus antennae:antenna ansatze:ansatz atlases:atlas
    automata:automaton axes:axis biases:bias buses:bus calculi:calculus children:child
    corpora:corpus crises:crisis criteria:criterion curricula:curriculum diagnoses:diagnosis
    echoes:echo equilibria:equilibrium extrema:extremum foci:focus focuses:focus formulae:formula
    gases:gas genera:genus halves:half haloes:halo helices:helix hypotheses:hypothesis
    indices:index leaves:leaf lemmata:lemma lenses:lens loci:locus matrices:matrix maxima:maximum
    mice:mouse minima:minimum moduli:modulus momenta:momentum nebulae:nebula novae:nova
    nuclei:nucleus optima:optimum phenomena:phenomenon polyhedra:polyhedron radii:radius
    schemata:schema sheaves:sheaf simplices:simplex spectra:spectrum stimuli:stimulus
    strata:stratum supernovae:supernova syntheses:synthesis tableaux:tableau
    tetrahedra:tetrahedron theses:thesis topoi:topos tori:torus vacua:vacuum vertices:vertex
    viruses:virus vortices:vortex women:woman zeroes:zero kilonovae:kilonova
    """.split()  # noqa: SIM905
)
_NOT_PLURAL = frozenset({"news", "does", "this", "mars"})


def tokenise(text: str) -> list[str]:
    """Return the words of plain text, without case, accents or plural endings."""
    # Without capitals and the commonest punctuation, far more chunks have been seen before.
    chunks = text.lower().replace(",", " ").replace(". ", " ").split()
    return list(chain.from_iterable(map(_tokenise_chunk, chunks)))


def respell(text: str) -> str | None:
    """Write text as it is typed on an English keyboard, "mueller" or "musr", if that differs."""
    if text.isascii():
        return None
    text = unicodedata.normalize("NFKC", text).lower()
    return text.translate(_PLAIN_KEYBOARD) if _HARD_TO_TYPE.search(text) else None


@remember_words
def _tokenise_chunk(chunk: str) -> tuple[str, ...]:
    text = _POSSESSIVE.sub("", fold(chunk).translate(_SPELLINGS))
    return tuple(map(drop_plural, _TOKEN.findall(text)))


def drop_plural(word: str) -> str:
    """Return what a singular and its plural share. It need not be a word: "bias" gives "bia"."""
    word = _IRREGULAR.get(word, word)[:MAX_TOKEN_LENGTH]
    if len(word) <= 3 or word in _NOT_PLURAL:
        return word
    if word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return f"{word[:-2]}y"
    return word[:-1] if word.endswith(("sse", "xe", "che", "she")) else word


# They say nothing of a subject. Stored vectors leave them out, so the list must not change.
STOP_WORDS = frozenset(
    tokenise(
        """
        a about above across after again against all along already also although always among an
        and another any are as at be because been before being below between beyond both but by
        can cannot could despite did do does during each either even every few finally first for
        from further furthermore had has have having hence here how however if in including
        instead into is it its itself just like many may might more moreover most much must
        namely neither no nor not now of often on once only onto or other our out over paper per
        present propose proposed rather same several should show shown since so some still such
        than that the their them then there thereby therefore these they this those though
        through thus to together too toward towards under until up upon us use used using very
        via was we well were what when where whereas whether which while who whose why will with
        within without would yet
        """
    )
)
