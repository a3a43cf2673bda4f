"""Find where a URL in running text begins and ends."""

import re

_BODY = r"(?:[^\s<>\"{}$`|^\\“”‘’—，。、；（）]|\\[_%#&~])"
URL = re.compile(
    rf"(?:(?i:https?)://(?=\w)|(?<![\w@./-])(?=www\.\w+\.|(?:github|gitlab)\.com/|huggingface\.co/"
    rf"|[\w-]{{1,40}}\.github\.io\b)){_BODY}+"
)
_HINTS = ("://", "www.", "github.", "gitlab.com", "huggingface.co")


def find_urls(source: str) -> list[int]:
    """Return where each URL starts. The pattern is slow, so it begins near the first hint."""
    hints = [at for hint in _HINTS if (at := source.find(hint)) >= 0]
    return [url.start() for url in URL.finditer(source, max(0, min(hints) - 50))] if hints else []


def trim_url(url: str) -> str:
    """Give the sentence back its punctuation, and any bracket that the URL did not open."""
    unopened = {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    end = len(url)
    while end > 1 and (url[end - 1] in ".,;:!?'*" or unopened.get(url[end - 1], 0) > 0):
        end -= 1
        if url[end] in unopened:
            unopened[url[end]] -= 1
    return url[:end]


def unescape_url(url: str) -> str:
    url = re.sub(r"\\(?:textasciitilde|~)(?:\{\})?", "~", url.strip())
    return re.sub(r"\\([_%#&])", r"\1", url)


def add_scheme(url: str) -> str:
    return f"https://{url}" if re.match(r"[\w-]+(?:\.[\w-]+)+(?:/|$)", url) else url
