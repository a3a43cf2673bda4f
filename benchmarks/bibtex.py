"""Compile every stored paper's BibTeX, with pdflatex and bibtex: python -m benchmarks.bibtex"""

import subprocess
import tempfile
import time
from pathlib import Path

from accounts.library.bibtex import write_bibtex
from accounts.library.citations import Citation
from papers.models import Paper

DOCUMENT = (
    r"\documentclass{article}\begin{document}\nocite{*}"
    r"\bibliographystyle{plain}\bibliography{all}\end{document}"
)


def main() -> None:
    start = time.process_time()
    text = "".join(write_bibtex(map(Citation, Paper.objects.iterator())))
    print(f"{text.count('@misc{'):,} entries in {time.process_time() - start:.1f} s of CPU")
    print(f"{text.count('[U+')} characters have no LaTeX name")
    latex = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=batchmode", "main"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "all.bib").write_text(text)
        Path(folder, "main.tex").write_text(DOCUMENT)
        for command in (latex, ["bibtex", "main"], latex):
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    print("They compile.")


if __name__ == "__main__":
    main()
