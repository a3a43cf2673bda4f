"""Fuzz the typesetter and the author parser: python -m benchmarks.fuzz [--seconds N] [--seed N]

A run is bounded in time and, where the system allows, in memory. It stops at the first input that
raises, is slow, or breaks a promise in `check_text` or `check_authors`, and prints that input.
"""

import argparse
import faulthandler
import random
import re
import sys
import time
from collections.abc import Iterator
from xml.etree.ElementTree import fromstring

from papers.text.names import compatible, parse_authors, parse_name
from papers.typesetting import MAX_LENGTH, typeset, typeset_line

if sys.platform == "linux":
    import resource

SLOW_SECONDS = 2.0
MAX_MEMORY = 1 << 30

PIECES = [
    *r"""$ $ $ $$ { { } } \( \) \[ \] \\ \ ^ _ ^{ _{ & % # ~ ` `` ' '' " -- --- * ** [ ] ( ) < >
    , . ; : | x y n 1 25 1,000 word Λ é 李 😀 \% \$ \& \, \! \' \" \H \c \ss \AA \alpha \frac \sqrt
    \sqrt[ \hat \overline \left( \right) \left \middle| \big \not \sum \limits \log \over \choose
    \mathbb \mathrm{ \rm \bf \it \text{ \mbox{ \textbf{ \emph{ \texttt{ \textsc{ \operatorname
    \operatorname{ \substack{ \xrightarrow{ \underbrace{ \boxed{ \cancel \phantom{ \color{red}
    \hspace{99999em} \kern-9999pt \rule{99em}{99em} \tag{ \label{ \eqref{ \cite{ \cite[ \footnote{
    \begin{align} \end{align} \begin{cases} \end{cases} \begin{array}{c|l} \end{array} \hline \item
    \begin{ \end{ \def\a{\a\a} \a \newcommand \let \Side \norm \SI{ \ion{ \unicode{x3c} \unicode{
    \unicode{xD800} \verb| \par \url{ \href{ \href{javascript:alert(1)}{ https://a.example/ www.a.b
    ](https://a.example) <script> </math> <b> &lt; &amp; "onclick=" \style{ \class{ \sideset
    \genfrac \langle \lvert \bigl \bra \pmod \{ ⟨
    Jr. Collaboration van""".split(),  # noqa: SIM905
    *[" ", " ", " ", "\n", "\n  ", "\r", "\t", " and ", " et al.", " for the ", "\0", "\x1b"],
    *["\ud800", "\u202e", "\u0338", "\ufffe", "\u2028", "\xa0"],
]

_TEXT_TAGS = frozenset({"p", "a", "b", "i", "em", "u", "s", "sub", "sup", "code", "span"})
_MATHS_TAG = re.compile(
    "m(ath|[ino]|text|row|space|frac|sqrt|root|su[bp]|subsup|over|under|underover|table|t[rd]"
    "|padded|phantom|style|multiscripts|prescripts)"
)
_UNSAFE_ATTRIBUTE = re.compile("on.*|style|id|src.*")
_UNSAFE_CHARACTER = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


def check_text(source: str) -> None:
    for output, links in (typeset(source), True), (typeset_line(source, links=False), False):
        assert not _UNSAFE_CHARACTER.search(output.html + output.text)
        assert links or "\n" not in output.text
        check_html(output.html, links=links)


def check_html(html: str, *, links: bool = True) -> None:
    assert set(re.findall(r"&\w*;?", html)) <= {"&amp;", "&lt;", "&gt;", "&quot;"}
    for element in fromstring(f"<p>{html}</p>").iter():
        assert element.tag in _TEXT_TAGS or _MATHS_TAG.fullmatch(element.tag), element.tag
        for name, value in element.items():
            assert not _UNSAFE_ATTRIBUTE.fullmatch(name), name
            assert not re.search("[<>]", value), value
            assert name != "href" or re.match("(?i)https?://", value), value
            assert name == "href" or not re.search(r"\d\d\.?\d*em", re.sub(r"\.\d+", "", value))
        if element.tag == "a":
            assert links
            assert element.find(".//a") is None


def check_authors(source: str) -> None:
    for name in [*parse_authors(source), parse_name(source)]:
        assert 0 < len(name.slug) <= 100
        assert 0 < len(name.family_key) <= 100
        assert not re.search(r"[\s/?#%<>\"']", name.slug), name.slug
        assert not _UNSAFE_CHARACTER.search(name.display)
        assert compatible(name, name)


def invent_sources(chance: random.Random) -> Iterator[str]:
    """Yield soups of TeX, bare and in dollars, and now and then a motif repeated to the limit."""
    while True:
        source = "".join(chance.choices(PIECES, k=chance.randint(1, 25)))
        yield source
        yield f"${''.join(chance.choices(PIECES, k=chance.randint(1, 8))).replace('$', '')}$"
        if chance.random() < 0.005:
            motif = "".join(chance.choices(PIECES, k=chance.randint(1, 3)))
            yield motif * (MAX_LENGTH // len(motif))
            yield f"${motif * (990 // len(motif))}x$"


def main() -> None:
    parser = argparse.ArgumentParser(description="Fuzz the typesetter and the author parser.")
    parser.add_argument("--seconds", type=float, default=60, help="CPU time to spend")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    faulthandler.enable()
    faulthandler.dump_traceback_later(options.seconds * 10 + 60, exit=True)

    slowest = 0.0
    for count, source in enumerate(invent_sources(random.Random(options.seed)), 1):
        started = time.process_time()
        try:
            check_text(source)
            check_authors(source)
            slowest = max(slowest, time.process_time() - started)
            assert slowest < SLOW_SECONDS, f"It took {slowest:.1f} s."
        except BaseException:
            print(f"Input {count}, of {len(source)} characters: {source[:400]!a}")
            raise
        if started > options.seconds:
            print(f"{count:,} inputs, no fault; the slowest took {slowest:.2f} CPU seconds.")
            return


if __name__ == "__main__":
    main()
