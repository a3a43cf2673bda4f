"""Measure the typesetter on a corpus: python -m benchmarks.typesetting papers.jsonl.gz

Each line is a JSON object with `title` and `abstract`, and perhaps `id`, `comments` and `authors`.
The checks read only the source and the output. They share no code with the typesetter.
"""

import argparse
import re
import sys
import time
import unicodedata
from collections import Counter
from html import unescape
from pathlib import Path

from benchmarks.corpus import read_corpus
from papers.text.names import parse_authors
from papers.typesetting import Typeset, typeset, typeset_line

TARGET = 0.999

_CONTROL_SEQUENCE = re.compile(r"\\(?:[a-zA-Z]+|[^\w\s])")
# A dollar is money when a figure is next to it and no TeX is, or when it is a unit ("$/hour").
_MONEY = re.compile(r"\$ ?\.?\d[\d,.]*+(?![\\^_{$=<])|(?<=\d)[kKMB ]?\$(?!\w)|\$/|/\$|\(\$\)|US\$")

_MATHS = re.compile(
    r"(?<!\\)\$\$.+?\$\$|(?<!\\)\$(?:\\.|[^$\\])+\$|\\\(.+?\\\)|\\\[.+?\\\]"
    r"|\\begin\{((?:equation|align|gather|eqnarray|multline)\*?)\}.+?\\end\{\1\}",
    re.DOTALL,
)
_SENTENCE = re.compile(r"(?<![\\\w])[a-zA-Z]{3,}(?: [a-zA-Z]{2,}){2,}")
_NOT_PROSE = re.compile(
    r"\\(?:begin|end|label|[vh]space\*?|color|textcolor|hyperlink|href)\{[^{}]*\}"
    r"|\]\(https?://[^\s)]*\)|(?<=\\texorpdfstring)\{[^{}]*\}\{[^{}]*\}"
    r"|\\[rbckvdu]\{[a-z]{2,}\}|\\&amp;|\\[\"'`^~] |\\[a-zA-Z]+ ?"
)


def find_raw_tex(source: str, html: str) -> list[str]:
    """Return the control sequences and maths dollars that a reader of `html` would see."""
    shown = unescape(re.sub("<[^>]*>", "", html))
    dollars = _MONEY.sub("", shown).count("$") - source.count("\\$")
    return _CONTROL_SEQUENCE.findall(shown) + ["$"] * dollars


def find_lost_words(source: str, output: Typeset) -> list[str]:
    """Return the source's words that either output has too few of.

    A word that stands free must come out whole. One that touches markup may come out joined to its
    neighbour. Between dollars only runs of three words count: they are prose taken for a formula.
    """
    prose = _MATHS.sub(lambda maths: f"§{'§'.join(_SENTENCE.findall(maths[0]))}§", source)
    prose = _strip_accents(_NOT_PROSE.sub("§", prose))
    free = Counter(re.findall(r"(?<!\S)[a-z]+(?=[,.;:]?(?:\s|$))", prose))
    every = Counter(re.findall("[a-z]{3,}", prose))
    lost: Counter[str] = Counter()
    for shown in (output.text, unescape(re.sub("<[^>]*>", "", output.html.replace("</p>", " ")))):
        shown = _strip_accents(shown)
        lost |= free - Counter(re.findall("[a-z]+", shown))
        lost |= Counter({word: count - shown.count(word) for word, count in every.items()})
    return sorted(lost)


def _strip_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)).lower()


def measure(path: Path, *, verbose: bool) -> bool:
    counts: Counter[str] = Counter()
    seconds = 0.0
    for paper in read_corpus(path):
        sources = paper["title"], paper["abstract"]
        authors = paper.get("authors") or ""
        started = time.process_time()
        outputs = typeset_line(sources[0], links=False), typeset(sources[1])
        parse_authors(authors if isinstance(authors, str) else ", ".join(authors))
        seconds += time.process_time() - started

        pairs = list(zip(sources, outputs, strict=True))
        faults = {
            "show raw TeX": [tex for s, out in pairs for tex in find_raw_tex(s, out.html)],
            "lose a word of prose": [word for s, out in pairs for word in find_lost_words(s, out)],
        }
        counts["papers"] += 1
        counts["hold a formula"] += any(output.formulas for output in outputs)
        counts["need the unknown-macro fallback"] += any(out.unknown_macros for out in outputs)
        counts["show a formula as source"] += any(out.failed_formulas for out in outputs)
        for fault, examples in faults.items():
            counts[fault] += bool(examples)
            if examples and verbose:
                print(f"{paper['id']}: {fault}: {' '.join(examples[:8])}")
    if not counts:
        raise ValueError("it holds no papers")

    total = counts["papers"]
    for label, count in counts.items():
        print(f"{count:>8,} {count / total:>8.3%}  {label}")
    print(f"{total / max(seconds, 1e-9):>8,.0f} papers per CPU second (title, abstract, authors)")
    return counts["show raw TeX"] <= (1 - TARGET) * total and not counts["lose a word of prose"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the typesetter on a corpus.")
    parser.add_argument("corpus", type=Path, help="JSON lines, gzipped or not")
    parser.add_argument("-v", "--verbose", action="store_true", help="name each faulty paper")
    options = parser.parse_args()
    try:
        is_met = measure(options.corpus, verbose=options.verbose)
    except (OSError, EOFError, ValueError) as error:
        sys.exit(f"Cannot read {options.corpus}: {error}")
    if not is_met:
        sys.exit(f"Missed: {TARGET:.1%} of papers without raw TeX, and no word lost.")


if __name__ == "__main__":
    main()
