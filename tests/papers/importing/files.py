"""Small invented files in each of arXiv's formats."""

import json
from io import BytesIO
from xml.sax.saxutils import escape

from papers.importing.paper_files import Found, read_papers
from papers.importing.problems import BadFileError

NAMESPACES = (
    'xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"'
)
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def paper(number=1, announced="2026-03-02", **fields):
    return {
        "id": f"2603.{number:05}",
        "announced": announced,
        "title": "A Toy Result",
        "authors": ["Ann Lemma", "Bo Quux"],
        "categories": ["cs.DC"],
        "abstract": "An agent proves a toy result.",
        "comments": None,
    } | fields


def lines(*objects):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in objects)


def feed(*entries):
    body = "\n".join(entries)
    return f'{DECLARATION}<feed xmlns="http://www.w3.org/2005/Atom" {NAMESPACES}>\n{body}\n</feed>'


def entry(arxiv_id="2603.00001v1", kind="new", abstract="Text."):
    return (
        f"<entry><id>oai:arXiv.org:{arxiv_id}</id><title>Toy</title>"
        f"<summary>arXiv:{arxiv_id} Announce Type: {kind} Abstract: {escape(abstract)}</summary>"
        '<category term="cs.LG"/><published>2026-03-04T00:00:00-05:00</published>'
        f"<arxiv:announce_type>{kind}</arxiv:announce_type>"
        "<dc:creator>Ann Lemma, Bo Quux</dc:creator></entry>"
    )


def rss(*items):
    body = "\n".join(items)
    return f'{DECLARATION}<rss version="2.0" {NAMESPACES}><channel>\n{body}\n</channel></rss>'


def item(abstract="Text."):
    return (
        "<item><title>Toy</title><guid>oai:arXiv.org:2603.00001v1</guid><description>"
        f"arXiv:2603.00001v1 Announce Type: new \nAbstract: {escape(abstract)}</description>"
        "<category>cs.LG</category><pubDate>Wed, 04 Mar 2026 00:00:00 -0500</pubDate>"
        "<arxiv:announce_type>new</arxiv:announce_type><dc:creator>Ann Lemma</dc:creator></item>"
    )


def harvest(body):
    return f'{DECLARATION}<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{body}</OAI-PMH>\n'


def harvested(arxiv_id="2603.00001"):
    return harvest(
        f"<ListRecords><record><header><identifier>oai:arXiv.org:{arxiv_id}</identifier>"
        "<datestamp>2026-03-20</datestamp></header><metadata>"
        '<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><version version="v1">'
        "<date>Tue, 03 Mar 2026 10:00:00 GMT</date></version><title>Toy</title>"
        "<authors>Ann Lemma</authors><categories>cs.LG</categories><abstract>Text.</abstract>"
        "</arXivRaw></metadata></record></ListRecords>"
    )


def read(content):
    """The records, the refusals and the error, if any."""
    records, refusals = [], []
    try:
        for found in read_papers(
            BytesIO(content.encode() if isinstance(content, str) else content)
        ):
            if isinstance(found, Found):
                records.append(found.record)
            else:
                refusals.append(found)
    except BadFileError as error:
        return records, refusals, str(error)
    return records, refusals, ""
