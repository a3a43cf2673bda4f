"""Reading a page as its reader would."""

import re
from html import unescape

BLOCKS = (
    r"</?(?:p|div|h\d|li|d[td]|t[dh]|summary|details|header|article|section|nav|br|button)\b[^>]*>"
)


def text_of(response):
    body = re.sub(BLOCKS, " ", response.text.partition("<body>")[2])
    return " ".join(unescape(re.sub(r"<[^>]*>", "", body)).split())


def papers_on(response):
    return re.findall(r'<article class="paper[^"]*" id="([^"]+)"', response.text)


def link(response, rel):
    found = re.search(rf'<a href="([^"]*)" rel="{rel}"', response.text)
    return found and unescape(found[1])
