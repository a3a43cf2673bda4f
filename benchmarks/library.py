"""Measure what Save buttons add to a listing, and compile every stored paper's BibTeX.

    python benchmarks/library.py [--bibtex]

It reads the papers in PEERREVENUE_DATA_DIR, and rolls back what it writes.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "peerrevenue.settings")
django.setup()

from django.contrib.auth.models import AnonymousUser  # noqa: E402
from django.db import transaction  # noqa: E402
from django.template import Context, Template  # noqa: E402
from django.test import RequestFactory  # noqa: E402

from accounts.library.bibtex import write_bibtex  # noqa: E402
from accounts.library.citations import Citation  # noqa: E402
from accounts.library.saving import Addition, add_papers  # noqa: E402
from accounts.models import User  # noqa: E402
from papers.models import Paper  # noqa: E402

DOCUMENT = (
    r"\documentclass{article}\begin{document}\nocite{*}"
    r"\bibliographystyle{plain}\bibliography{all}\end{document}"
)


def time_buttons(user: User | AnonymousUser, papers: list[Paper]) -> float:
    """Median milliseconds of CPU for the buttons and their query, less the loop around them."""
    medians = []
    for body in ("{% save_button paper %}", ""):
        template = Template(f"{{% load library %}}{{% for paper in papers %}}{body}{{% endfor %}}")
        times = []
        for _ in range(200):
            request = RequestFactory().get("/papers/cs.LG/")
            request.user = user
            start = time.process_time()
            template.render(Context({"request": request, "papers": papers, "csrf_token": "x" * 64}))
            times.append(time.process_time() - start)
        medians.append(median(times))
    return (medians[0] - medians[1]) * 1000


@transaction.atomic
def measure_buttons() -> None:
    papers = list(Paper.objects.for_cards()[:50])
    print(f"{len(papers)} buttons, a visitor: {time_buttons(AnonymousUser(), papers):.2f} ms")
    user = User.objects.create_user("benchmark@example.invalid")
    for size in (0, 200, 2_000, 10_000):
        add_papers(user, [Addition(pk) for pk in Paper.objects.values_list("pk", flat=True)[:size]])
        print(f"{user.saved_papers.count():,} saved: {time_buttons(user, papers):.2f} ms")
    transaction.set_rollback(True)


def compile_bibtex() -> None:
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bibtex", action="store_true", help="needs pdflatex and bibtex")
    (compile_bibtex if parser.parse_args().bibtex else measure_buttons)()
