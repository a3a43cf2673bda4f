"""Load the example papers that are shown with rising words."""

from collections.abc import Sequence

from papers.models import Paper, RisingWord


def load_examples(words: Sequence[RisingWord]) -> dict[str, list[Paper]]:
    """Map each word's key to its visible example papers, in one query."""
    ids = [arxiv_id for word in words for arxiv_id in word.examples]
    visible = Paper.objects.visible().only("arxiv_id", "title_html")
    papers = visible.in_bulk(ids, field_name="arxiv_id")
    return {word.key: [papers[each] for each in word.examples if each in papers] for word in words}
