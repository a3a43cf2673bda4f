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
        .observe({ type: "layout-shift" });
"""
# The faces in fonts-inline.css, which are those that hold the English letters.
INLINE_FACES = "[...document.fonts].filter((face) => face.unicodeRange.startsWith('U+20-7E'))"
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(autouse=True)
def _site(transactional_db):
    open_agent()
    settle(agent=60)
    make_paper(arxiv_id="2603.00001", abstract=MATHS, categories=("math.CO",))
    make_paper(arxiv_id="2603.00002", abstract=PROSE)


def score_shift(page, path):
    """How far things move when font files, held back until the page is drawn, arrive."""
    held = []
    page.route("**/*.woff2", lambda route: held.append(route))
    page.goto(path, wait_until="domcontentloaded")
    page.wait_for_function("() => performance.getEntriesByName('first-contentful-paint').length")
    page.wait_for_function(f"() => {INLINE_FACES}.every((face) => face.status === 'loaded')")
    page.evaluate(TWO_FRAMES)
    page.evaluate(KEEP_SCORE)
    page.unroute("**/*.woff2")  # This lets them go.
    page.wait_for_load_state("networkidle")
    page.evaluate(f"document.fonts.ready.then(() => {TWO_FRAMES})")
    return page.evaluate("shift")


def find_fonts_drawn(page, selector):
    """Ask Chromium which fonts the first such element was really drawn in."""
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
    return {font["familyName"] for font in fonts if font["isCustomFont"]}


def test_a_page_gets_its_fonts_however_late_they_come(page):
    score_shift(page, "/abs/2603.00001/")
    assert find_fonts_drawn(page, "p:has(math)") >= {"STIX Two Text"}
    assert find_fonts_drawn(page, "math mi") == {"STIX Two Math"}


def test_the_english_letters_are_asked_for_before_there_is_any_text(page):
    page.add_init_script(f"""
        new MutationObserver(() => {{
            if (document.body) window.statuses ??= {INLINE_FACES}.map((face) => face.status);
        }}).observe(document, {{ childList: true, subtree: true }});
    """)
    page.goto("/market/")
    assert [status != "unloaded" for status in page.evaluate("statuses")] == [True] * 3


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("path", ["/papers/cs.DC/", "/abs/2603.00002/", "/market/"])
def test_prose_holds_still_when_its_fonts_come_late(open_page, screen, path):
    assert score_shift(open_page(viewport=SCREENS[screen]), path) < 0.01


@pytest.mark.parametrize(("arxiv_id", "is_needed"), [("2603.00001", True), ("2603.00002", False)])
def test_only_a_page_with_a_formula_fetches_the_maths_font(page, arxiv_id, is_needed):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"/abs/{arxiv_id}/", wait_until="networkidle")
    assert any("stix-two-math" in url for url in fetched) == is_needed
