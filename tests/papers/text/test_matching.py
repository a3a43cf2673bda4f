import re
from html import escape
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from papers.text.matching import Matcher, Span, Word, prose

WORDS = [
    Word("agent", ("agent", "agents")),
    Word("matter", ("matter",)),
    Word("dark-matter", ("dark matter",)),
    Word("matter-wave", ("matter wave packet",)),
    Word("galaxy", ("galaxy", "galaxies"), exceptions=("Galaxy S25", "Samsung Galaxy")),
    Word("rag", ("RAG",), case_sensitive=True),
    Word("cpp", ("C++",)),
    Word("dotnet", (".NET",)),
    Word("gpt-4", ("GPT-4",)),
    Word("schrodinger", ("Schrödinger",)),
    Word("erdos", ("Erdos",)),
    Word("yang-mills", ("Yang–Mills",)),
    Word("alzheimers", ("Alzheimer's disease",)),
    Word("qa", ("Q&A",)),
]
MATCHER = Matcher(WORDS)


def marked(html):
    """Highlight, with each link shortened to [slug|text]."""
    return re.sub(
        r'<a class="word" href="/words/([\w-]+)/">(.*?)</a>', r"[\1|\2]", MATCHER.highlight(html)
    )


@pytest.mark.parametrize(
    ("text", "slugs"),
    [
        ("An Agent, and AGENTS.", {"agent"}),
        ("a multi-agent system", {"agent"}),
        ("the agent's goal, the agent’s plan", {"agent"}),
        ("agentic reagents, agent2 and agent_id", set()),
        ("dark matter", {"dark-matter", "matter"}),
        ("dark-matter halo", {"dark-matter", "matter"}),
        ("dark\xa0matter", {"dark-matter", "matter"}),
        ("dark–matter", {"dark-matter", "matter"}),
        ("in the dark. Matter is", {"matter"}),
        ("in the dark – matter is", {"matter"}),
        ("dark\nmatter", {"matter"}),
        ("dark", set()),
        ("RAG-based", {"rag"}),
        ("a rag, a Rag", set()),
        ("in C++, mostly", {"cpp"}),
        ("in C, or C + +", set()),
        ("on .NET", {"dotnet"}),
        ("a net", set()),
        ("GPT-4 and GPT 4", {"gpt-4"}),
        ("GPT-4o and GPT-40", set()),
        ("Schrodinger", {"schrodinger"}),
        ("SCHRÖDINGER", {"schrodinger"}),
        ("Schro\u0308dinger", {"schrodinger"}),
        ("Erdős–Rényi", {"erdos"}),
        ("Yang-Mills", {"yang-mills"}),
        ("Yang--Mills", {"yang-mills"}),
        ("Alzheimer’s disease", {"alzheimers"}),
        ("a Samsung Galaxy S25 or a galaxy-s25", set()),
        ("a Galaxy S25 photographs a galaxy", {"galaxy"}),
        ("İß\ud800 agent", {"agent"}),
        ("", set()),
    ],
)
def test_words_are_found_by_the_rules(text, slugs):
    assert MATCHER.find(text) == slugs


def test_spans_give_every_occurrence_in_reading_order():
    assert MATCHER.spans("Dark matter in C++") == [
        Span(0, 11, "dark-matter"),
        Span(5, 11, "matter"),
        Span(15, 18, "cpp"),
    ]


def test_an_exception_hides_only_its_own_word():
    matcher = Matcher([Word("galaxy", ("galaxy",), ("Galaxy S25",)), Word("s25", ("S25",))])
    assert matcher.find("Galaxy S25") == {"s25"}


def test_a_phrase_may_end_in_an_accented_or_foreign_word():
    matcher = Matcher([Word("er", ("Erdos-Renyi",)), Word("ray", ("hard γ-ray",))])
    assert matcher.find("Erdős–Rényi, hard Γ ray") == {"er", "ray"}


def test_forms_that_fold_alike_give_one_span():
    matcher = Matcher([Word("x-ray", ("X-ray", "x ray"))])
    assert matcher.spans("X-ray") == [Span(0, 5, "x-ray")]


def test_a_form_without_a_letter_or_digit_matches_nothing():
    assert Matcher([Word("plus", ("++", "", " "))]).find("C++ and more") == set()


def test_prose_keeps_text_and_breaks_at_everything_else():
    html = (
        '<p>A <em>b</em> &amp; c<math display="inline"><mi>x</mi></math>d</p>'
        '<p><code>e</code>f<br>g<a href="https://example.org/?a&amp;b">h</a></p>'
    )
    assert [line for line in prose(html).split("\n") if line] == ["A b & c", "d", "f", "g"]


@pytest.mark.parametrize(
    "html",
    [
        "<math><mtext>agent</mtext><annotation>agent</annotation></math>",
        "<code>agent</code>",
        "<code><code>x</code> agent</code>",
        '<a href="https://example.org/agent">example.org/<abbr>x</abbr>/agent</a>',
        '<span title="agent">x</span>',
        "Yang<math><mi>x</mi></math>Mills",
        "<p>Yang</p><p>Mills</p>",
        "<b>agent</b>ic",
    ],
)
def test_markup_hides_a_word(html):
    assert MATCHER.find(prose(html)) == set()
    assert MATCHER.highlight(html) == html


def test_a_highlight_is_a_link_to_the_words_page():
    assert MATCHER.highlight("<p>Two Agents.</p>") == (
        '<p>Two <a class="word" href="/words/agent/">Agents</a>.</p>'
    )


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("agent &lt; agent", "[agent|agent] &lt; [agent|agent]"),
        ("dark matter", "[dark-matter|dark matter]"),
        ("dark matter wave packet", "dark [matter-wave|matter wave packet]"),
        ("a Q&amp;A", "a [qa|Q&amp;A]"),
        ("<em>agent</em>", "<em>[agent|agent]</em>"),
        ("<b>A</b>gent", "[agent|<b>A</b>gent]"),
        ("<b><u>A</u></b>gen<i>t</i>", "[agent|<b><u>A</u></b>gen<i>t</i>]"),
        ("<em>dark</em> <em>matter</em>", "[dark-matter|<em>dark</em> <em>matter</em>]"),
        ("<em>cold dark</em> matter", "<em>cold [dark-matter|dark]</em>[dark-matter| matter]"),
        ("dark <em>matter halo</em>", "[dark-matter|dark ]<em>[dark-matter|matter] halo</em>"),
    ],
)
def test_highlights_fit_around_markup(html, expected):
    assert marked(html) == expected


FRAGMENTS = ["dark", "matter", "dark matter", "a", "gent", "agent", " ", " ", "-", "Q&A", "&", "<"]
texts = st.lists(
    st.sampled_from([*FRAGMENTS, "C++", ".NET", "Galaxy", " S25", "\n", "İ", "ß", "\u0308"]),
    max_size=6,
).map("".join)
documents = st.recursive(
    texts.map(lambda text: escape(text, quote=False)),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=4).map("".join),
        st.builds(
            "<{0}>{1}</{0}>".format, st.sampled_from(["em", "b", "span", "p", "code"]), inner
        ),
    ),
    max_leaves=12,
)
seeded = settings(derandomize=True, deadline=None, max_examples=200)


@seeded
@given(documents)
def test_highlighting_only_adds_well_nested_links(html):
    highlighted = MATCHER.highlight(html)
    tree = ElementTree.fromstring(f"<div>{highlighted}</div>")
    assert re.sub(r"<a [^>]*>|</a>", "", highlighted) == html
    assert tree.findall(".//a//a") == tree.findall(".//code//a") == []


@seeded
@given(documents)
def test_highlights_appear_exactly_when_words_are_found(html):
    highlighted = MATCHER.highlight(html)
    assert set(re.findall(r"/words/([\w-]+)/", highlighted)) <= MATCHER.find(prose(html))
    assert ("<a " in highlighted) == bool(MATCHER.find(prose(html)))


@seeded
@given(st.one_of(texts, st.text()))
def test_counting_and_locating_agree(text):
    assert MATCHER.find(text) == {span.slug for span in MATCHER.spans(text)}


@seeded
@given(texts)
def test_each_word_is_found_as_if_it_were_alone(text):
    alone = [span for word in WORDS for span in Matcher([word]).spans(text)]
    assert MATCHER.spans(text) == sorted(alone)


@seeded
@given(st.lists(st.sampled_from([*FRAGMENTS, "s", "Dark", ". "]), max_size=12).map("".join))
def test_the_matcher_agrees_with_a_regular_expression(text):
    patterns = {"agent": r"\bagents?\b", "dark-matter": r"\bdark( +|-+)matter\b"}
    for slug, pattern in patterns.items():
        expected = [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]
        assert [span[:2] for span in MATCHER.spans(text) if span.slug == slug] == expected
