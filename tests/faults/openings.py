"""Kill the site at different moments of a word's opening, which is always asked for twice."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.services.deployment import FILLER, Deployment

SUBJECTS = ["zorb cache", "quux lattice", "blorp bound", "snark tree", "wug field"]
PAPERS = 200


class SiteOfSubjects(Deployment):
    def _publish(self, day, papers):
        paper = {"title": f"On {', '.join(SUBJECTS)}", "abstract": FILLER}
        return self.arxiv.publish(day, [paper] * papers)

    def open_word(self, word, token):
        """Return the reply's status, or None if none came."""
        headers = {"Authorization": f"Bearer {token}", "Connection": "close"}
        with suppress(httpx.TransportError):
            return self.client.post(
                "/api/v1/words", json={"word": word}, headers=headers
            ).status_code


def kill_during_an_opening(folder):
    """On SQLite, under `up`."""
    with SiteOfSubjects(folder) as site, ThreadPoolExecutor(2) as pool:
        tokens = site.prepare(readers=len(SUBJECTS), papers=PAPERS, earlier_days=0)
        web = site.start_all_in_one()
        site.get("/trends/?q=toy")
        began = time.monotonic()
        if site.open_word(SUBJECTS[0], tokens[0]) != 201:
            yield "A word did not open."
        seconds = time.monotonic() - began

        for word, token, share in zip(SUBJECTS[1:], tokens[1:], (0.5, 1, 1.6, 3), strict=True):
            site.get("/trends/?q=toy")
            presses = [pool.submit(site.open_word, form, token) for form in (word, f"{word}s")]
            time.sleep(share * seconds)
            web.kill()
            statuses = [press.result() for press in presses]
            web.start()
            found = site.get(f"/api/v1/words/{word.replace(' ', '-')}").json().get("status")
            statuses.append(site.open_word(word, token))
            print(f"Killed after {share * seconds:.2f} s. Left {found or 'nothing'}. {statuses}")
            if found not in (None, "open") or (found is None and any(statuses[:2])):
                yield f"“{word}” was lost, or left half open."
            if statuses.count(201) > 1 or statuses[-1] != (200 if found else 201):
                yield f"“{word}” was opened twice, or could not be opened again."
        yield from _check_words(site)


def _check_words(site):
    words, url = [], "/api/v1/words?limit=500"
    while url:
        page = site.get(url).json()
        words, url = words + page["items"], page["next"]
    for subject in SUBJECTS:
        slugs = [word["slug"] for word in words if word["name"].startswith(subject)]
        history = site.get(f"/api/v1/words/{slugs[0]}/history").json()["items"]
        if len(slugs) != 1 or {row["mentions"] for row in history} != {PAPERS}:
            yield f"“{subject}” is doubled, or miscounted."
    print(site.run("audit").splitlines()[-1])
