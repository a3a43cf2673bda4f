"""Define an assistant's tools. It reads each one's name, signature and docstring."""

from collections.abc import Sequence
from datetime import date
from textwrap import shorten
from typing import Annotated, Literal

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from papers.arxiv.ids import find_ids
from peerrevenue.assistant.client import ApiClient, Json, NotFoundError

AUTHORS_IN_A_LIST = 3
AUTHORS_OF_A_PAPER = 30
EXCERPT_LENGTH = 200

Limit = Annotated[int, Field(ge=1, le=50, description="The most papers to give.")]
Category = Annotated[str, Field(description="An arXiv archive or category: cs, math.CO.")]
PaperId = Annotated[str, Field(description="An arXiv id, such as 2608.01234, or a link to one.")]
Query = Annotated[str, Field(pattern=r"\S", max_length=500)]


class Tools:
    def __init__(self, api: ApiClient) -> None:
        self.api = api

    def search_papers(
        self,
        query: Query,
        category: Category = "",
        since: date | None = None,
        until: date | None = None,
        limit: Limit = 10,
    ) -> Json:
        """Search the site's arXiv papers: exact matches first, then close ones.

        Plain words will do, even a half-remembered description. It also takes "a phrase",
        author:, title:, OR and -word.
        """
        filters = {"category": category, "since": since, "until": until, "limit": limit}
        page = self.api.get("papers", q=query, match="close", **filters)
        return {"papers": list(map(_summarise, page["items"])), "more": bool(page["next"])}

    def find_related_work(
        self, text: str = "", papers: Sequence[PaperId] = (), limit: Limit = 10
    ) -> Json:
        """Find the work most related to a text, such as an abstract, or to some papers.

        Give one of the two. Papers that the reader has saved are left out.
        """
        body = {"text": text, "papers": list(map(_read_id, papers)), "limit": limit}
        found = self.api.send("POST", "related", json=body)["items"]
        return {"papers": [_summarise(paper) | {"shares": paper["shares"]} for paper in found]}

    def get_paper(self, paper: PaperId) -> Json:
        """Get one paper's whole abstract, authors, categories and links."""
        found = self.api.get(f"papers/{_read_id(paper)}")
        details = {
            "abstract": found["abstract_text"],
            "comments": found["comments_text"],
            **{key: found[key] for key in ("version", "categories", "doi", "journal_ref")},
            "url": f"{self.api.site_url}/abs/{found['id']}/",
            "pdf_url": found["pdf_url"],
        }
        filled = {key: value for key, value in details.items() if value}
        return _identify(found, AUTHORS_OF_A_PAPER) | filled

    def get_trend(
        self, phrase: Query, category: Category = "", by: Literal["week", "month"] = "month"
    ) -> Json:
        """Count the new papers that mention one phrase, oldest first, to see if it is growing.

        Compare the percentages, since the first and last spans may be incomplete.
        """
        pages = [self.api.get("trends", q=phrase, category=category, by=by, limit=500)]
        while pages[-1]["next"]:
            pages.append(self.api.get(pages[-1]["next"]))
        rows = [
            [row["start"], row["papers"], row["mentions"], _percent(row["mentions"], row["papers"])]
            for page in pages
            for row in page["items"]
        ]
        return {"columns": ["start", "papers", "mentions", "percent"], "rows": rows}

    def list_today(self, limit: Limit = 20) -> Json:
        """List the reader's unread papers, best first, and why each is there. They stay unread."""
        page = self.api.get("inbox", limit=limit)
        papers = [_summarise(item["paper"]) | {"why": item["why"]} for item in page["items"]]
        return {"papers": papers, "more": bool(page["next"])}

    def save_paper(self, paper: PaperId, tags: Sequence[str] = (), note: str = "") -> Json:
        """Save a paper to the reader's library. Tags and a note are added to any that it has."""
        route = f"library/papers/{_read_id(paper)}"
        try:
            old = self.api.get(route)
        except NotFoundError:
            old = {"tags": [], "note": ""}
        is_noted = f"\n{note.strip()}\n" in f"\n{old['note']}\n"
        body = {
            "tags": list(dict.fromkeys([*old["tags"], *tags])),
            "note": old["note"] if is_noted else f"{old['note']}\n\n{note.strip()}",
        }
        saved = self.api.send("PUT", route, json=body)
        return {"saved": saved["id"], "tags": saved["tags"], "note": saved["note"]}


def _read_id(text: str) -> str:
    """Return the one arXiv id in a text, so that nothing else can become part of a route."""
    match find_ids(text):
        case [arxiv_id]:
            return arxiv_id
    raise ToolError(f"“{text[:100]}” is not one arXiv id. One looks like 2608.01234.")


def _identify(paper: Json, most_authors: int) -> Json:
    names = paper["authors"]
    return {
        "id": paper["id"],
        "title": paper["title_text"],
        "authors": ", ".join(names[:most_authors]) + " et al." * (len(names) > most_authors),
        "listed_on": paper["listed_on"],
        **({"withdrawn": True} if paper["withdrawn"] else {}),
    }


def _summarise(paper: Json) -> Json:
    excerpt = shorten(paper["abstract_text"], EXCERPT_LENGTH, placeholder="…")
    details = {"category": paper["categories"][0], "excerpt": excerpt}
    return _identify(paper, AUTHORS_IN_A_LIST) | details


def _percent(part: int, whole: int) -> float:
    return round(100 * part / max(whole, 1), 2)
