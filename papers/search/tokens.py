"""Cut text into tokens, the same way for a paper and for a query."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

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
_SPELLINGS = str.maketrans(
    {
        chr(code): f" {unicodedata.name(chr(code)).split()[-1].lower()} "
        for code in range(ord("α"), ord("ω") + 1)
    }
    | {"λ": " lambda ", "∗": "*", "♯": "#", "\xad": ""}
)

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


@lru_cache(maxsize=50_000)
def _tokenise_chunk(chunk: str) -> tuple[str, ...]:
    text = _POSSESSIVE.sub("", fold(chunk).translate(_SPELLINGS))
    return tuple(map(_stem, _TOKEN.findall(text)))


def _stem(word: str) -> str:
    """Return what a singular and its plural share. It need not be a word: "bias" gives "bia"."""
    word = _IRREGULAR.get(word, word)[:MAX_TOKEN_LENGTH]
    if len(word) <= 3 or word in _NOT_PLURAL:
        return word
    if word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return f"{word[:-2]}y"
    return word[:-1] if word.endswith(("sse", "xe", "che", "she")) else word
