"""Read HTML with a parser, and send its forms as a browser would.

Each `page` below is a response, a string of HTML, or an element that `one` or `select` found.
"""

import csv
import io
from functools import lru_cache

from bs4 import BeautifulSoup, NavigableString, Tag

# Elements that a browser sets apart from the text around them.
BLOCKS = {
    *("address", "article", "aside", "blockquote", "br", "button", "caption", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3"),
    *("h4", "h5", "h6", "header", "legend", "li", "main", "nav", "ol", "option", "p", "pre"),
    *("section", "summary", "table", "td", "text", "th", "tr", "ul"),
}
# What htmx sends for a paper's similar papers.
FOR_SIMILAR = {"HX-Request": "true", "HX-Target": "similar"}


def parse(page):
    if isinstance(page, Tag):
        return page
    return _parse_html(page if isinstance(page, str) else page.text)


@lru_cache(maxsize=8)  # A test asks many things of one page.
def _parse_html(html):
    return BeautifulSoup(html, "html.parser")


def select(page, selector):
    """Return the elements that match a CSS selector."""
    return parse(page).select(selector)


def one(page, selector):
    """Return the only element that matches a CSS selector."""
    found = select(page, selector)
    assert len(found) == 1, f"{len(found)} elements match {selector}"
    return found[0]


def text_of(page):
    """Return the text of the body, with each run of white space as one space."""

    def pieces(element):
        for child in element.children:
            if isinstance(child, Tag):
                gap = " " if child.name in BLOCKS else ""
                yield from (gap, *pieces(child), gap)
            elif type(child) is NavigableString:  # Not a comment, script or style.
                yield child

    root = parse(page)
    return " ".join("".join(pieces(root.body or root)).split())


def texts(page, selector):
    """Return the text of each element that matches."""
    return [text_of(element) for element in select(page, selector)]


def attributes(page, selector, name):
    """Return one attribute of each element that matches."""
    return [element[name] for element in select(page, selector)]


def links(page, text=""):
    """Return the address of each link, or of those whose text contains `text`."""
    return [a["href"] for a in select(page, "a[href]") if text in text_of(a)]


def link(page, rel):
    """Return the address of the first link with this `rel`, such as "next", or None."""
    return next(iter(attributes(page, f'a[rel~="{rel}"]', "href")), None)


def papers_on(page):
    """Return the arXiv ids of the paper cards, in order."""
    return attributes(page, "article.paper[id]", "id")


def find_form(page, button):
    """Return the address and values of the POST form whose button starts with these words."""
    for form in select(page, 'form[method="post"]'):
        for pressed in form.select("button"):
            if text_of(pressed).startswith(button):
                fields = [*form.select("input"), pressed]
                sent = [field for field in fields if {"name", "value"} <= field.attrs.keys()]
                return form.get("action", ""), {field["name"]: field["value"] for field in sent}
    return None


def press(client, page, button, **options):
    """Submit the form that `find_form` finds, and follow redirects."""
    return client.post(*find_form(page, button), follow=True, **options)


def csv_rows(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
