"""The HTML, in headless Chromium."""

import shutil

import pytest
from render_cases import AWKWARD, EXAMPLE, awkward, small

import theorycheck

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
playwright = pytest.importorskip("playwright.sync_api")

PHONE, DESKTOP = 360, 1100


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def opened(browser, tmp_path):
    """Renders a source and opens it, offline and without JavaScript."""
    context = browser.new_context(offline=True, java_script_enabled=False)
    requests = []
    context.on("request", lambda request: requests.append(request.url))

    def load(source, width=DESKTOP, **options):
        theorycheck.render(source, tmp_path / "page.html", **options)
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield load
    context.close()
    assert requests == [(tmp_path / "page.html").as_uri()]


def test_a_counterexample_is_one_click_away(opened):
    page = opened(small())
    marks = page.locator("summary .verdict").all_inner_texts()
    assert marks == ["✓ proved"] * 4 + ["✗ refuted", "✗ ill-formed"]
    step = page.locator("[data-verdict=refuted]")
    assert not step.get_by_text("counterexample").is_visible()
    step.locator("summary").click()
    assert step.get_by_text("counterexample").is_visible()
    page.get_by_role("link", name="Proposition 1").click()
    assert "the gap" in page.locator(":target").inner_text()


def test_a_report_has_its_summary_and_then_the_mistake_with_its_source(opened):
    page = opened(EXAMPLE, PHONE)
    assert "1 refuted" in page.locator("h1 + #summary").inner_text()
    first = page.locator("details").first
    assert first.get_attribute("data-verdict") == "refuted"
    line = int(first.locator(".why").inner_text().split()[-1])
    assert first.locator("pre").inner_text() == EXAMPLE.read_text().splitlines()[line - 1].strip()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_the_whole_catalogue_is_typeset_and_fits_a_phone(opened):
    page = opened("all", PHONE, verdicts=False, figures=False)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
    assert "\\" not in page.evaluate("document.querySelector('main').textContent")
    top, bottom = (page.locator("mfrac > *").nth(k).bounding_box() for k in (0, 1))
    assert top["y"] + top["height"] <= bottom["y"]
    targets = "[...document.links].map(a => document.getElementById(a.hash.slice(1)))"
    assert page.evaluate(f"{targets}.every(Boolean)")


def test_words_stay_words_in_html(opened):
    page = opened(awkward(), verdicts=False)
    assert page.title() == page.locator("h1").inner_text() == AWKWARD[0]
    assert page.locator("main :is(b, i, u, [href])").count() == 0
    assert "<b>bold</b>" in page.locator("main").inner_text()


def test_an_unread_step_points_to_the_directive_at_fault(opened, tmp_path):
    (paper := tmp_path / "a.tex").write_text("% tc: let x := <b>\n\\[ x = x \\]\n")
    step = opened(paper).locator("[data-verdict=unread]")
    assert "The trouble is at a.tex, line 1" in step.inner_text()
    assert step.locator("pre").all_inner_texts() == [r"\[ x = x \]", "% tc: let x := <b>"]
