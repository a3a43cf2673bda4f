import pytest

from tests.factories import make_paper
from tests.markets.helpers import open_agent, settle

pytestmark = pytest.mark.browser
SCREENS = {"desktop": {"width": 1200, "height": 850}, "phone": {"width": 375, "height": 740}}
PROSE = "An agent of Erdős proves a toy result, and then it proves that result again. " * 8
MATHS = (
    r"If $\sum_{i=1}^n \sqrt{x_i} \le \frac{\alpha}{2}$, then $f\colon X \to \mathbb{R}^d$. " * 9
)
KEEP_SCORE = """
    window.shift = 0;
    new PerformanceObserver((list) => list.getEntries().forEach(({ value }) => (shift += value)))
        .observe({ type: "layout-shift", buffered: true });
"""
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
HAS_SYSTEM_MATHS = "document.fonts.load('1em \"System Math\"').then(() => true, () => false)"


@pytest.fixture(autouse=True)
def _site(transactional_db):
    open_agent()
    settle(agent=60)
    make_paper(arxiv_id="2603.00001", abstract=MATHS)
    make_paper(arxiv_id="2603.00002", abstract=PROSE)


def score_shift(page, path):
    """Hold back every font until the page has been drawn without them."""
    held = []
    page.add_init_script(KEEP_SCORE)
    page.route("**/*.woff2", lambda route: held.append(route))
    page.goto(path, wait_until="domcontentloaded")
    page.wait_for_function("() => performance.getEntriesByName('first-contentful-paint').length")
    page.evaluate(TWO_FRAMES)
    assert held
    page.unroute("**/*.woff2")  # This lets them go.
    page.wait_for_load_state("networkidle")
    page.evaluate(f"document.fonts.ready.then(() => {TWO_FRAMES})")
    assert page.evaluate("[...document.fonts].some((face) => face.status === 'loaded')")
    return page.evaluate("shift")


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("path", ["/papers/", "/abs/2603.00001/", "/words/agent/", "/market/"])
def test_a_page_holds_still_when_its_fonts_come_late(open_page, screen, path):
    page = open_page(viewport=SCREENS[screen])
    shift = score_shift(page, path)
    if page.locator("math").count() and not page.evaluate(HAS_SYSTEM_MATHS):
        pytest.skip("The system has no maths font, so ours has to swap in.")
    assert shift < 0.01


def test_every_optional_font_is_preloaded(page):
    page.goto("/")
    optional = page.evaluate(
        """[...document.styleSheets].flatMap((sheet) => [...sheet.cssRules])
            .filter((rule) => rule.style?.fontDisplay === "optional")
            .map((rule) => rule.style.getPropertyValue("src").match(/[\\w-]+\\.woff2/)[0])"""
    )
    preloaded = page.locator("link[rel=preload]").evaluate_all(
        "(links) => links.map((link) => link.href.split('/').pop())"
    )
    assert sorted(optional) == sorted(preloaded)
