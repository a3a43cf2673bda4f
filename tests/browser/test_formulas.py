import pytest

from tests.factories import make_paper

pytestmark = pytest.mark.browser
LONG_SUM = "+".join(f"a_{n}" for n in range(10)) * 2


@pytest.fixture
def show(open_page):
    def show(abstract):
        page = open_page(viewport={"width": 390, "height": 844})
        page.goto(f"/abs/{make_paper(abstract=abstract).arxiv_id}/", wait_until="networkidle")
        return page

    return show


def test_a_vector_s_arrow_stands_over_its_letter(show):
    page = show(r"The field $\vec{B}$ is weak.")
    letter, arrow = (page.locator(f"mover > {tag}").bounding_box() for tag in ("mi", "mo"))
    assert arrow["width"] > letter["width"] / 2
    assert letter["x"] < arrow["x"] + arrow["width"] / 2 < letter["x"] + letter["width"]


def shows_shadow(formula):
    drawn = formula.screenshot()
    formula.evaluate("(formula) => (formula.style.background = 'none')")
    return formula.screenshot() != drawn


@pytest.mark.parametrize("dollars", ["$", "$$"])
def test_a_formula_that_scrolls_has_a_shadow_at_its_edge(show, dollars):
    page = show(rf"We bound {dollars}\sqrt{{{LONG_SUM}}}{dollars} from above.")
    assert shows_shadow(page.locator(".tex-wide, .tex-display"))
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_formula_that_fits_has_no_shadow(show):
    page = show(r"We take $\max_{v\in V(D)}\sqrt{d^+(v)\cdot d^-(v)}$ and $$x=y$$")
    for kind in (".tex-wide", ".tex-display"):
        assert not shows_shadow(page.locator(kind))
