import shutil

import pytest

from lpsbm.solvers import Graph
from lpsbm.solvers.pictures.drawing import draw
from lpsbm.verify.report import publish

HOSTILE = "<script>document.title='run'</script>"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, ["chromium", "google-chrome", "chromium-browser"])), None)
    if not path:
        pytest.skip("there is no Chromium on the PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a file, and afterwards requires that it logged nothing and asked for nothing else."""
    noise, contexts = [], []

    def visit(path, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", noise.append)
        page.on("request", lambda request: request.url == path.as_uri() or noise.append(request.url))
        page.goto(path.as_uri())
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not noise


def shown(page):
    return [card.get_attribute("id") for card in page.locator("article:visible").all()]


def test_filters_and_links(visit, results, tmp_path):
    page = visit(publish(results, tmp_path))
    page.click("[data-filter=refuted]")
    assert shown(page) == ["false", "without"]
    assert page.locator("#section-verdicts tbody tr:visible").count() == 2
    assert not page.is_visible("#section-experiments")
    page.click("#unfilter")
    assert len(shown(page)) == 4

    page.click("[data-filter=holds]")
    page.click("nav >> text=Experiments")  # The filter hides its target.
    assert len(shown(page)) == 4
    page.click("#section-verdicts >> text=The claim without")
    assert page.url.endswith("#without")
    assert 0 < page.locator("#without").bounding_box()["y"] < 200

    ids = page.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
    targets = page.eval_on_selector_all("a", "all => all.map(each => each.getAttribute('href'))")
    assert len(set(ids)) == len(ids)
    assert set(targets) <= {"#", *(f"#{name}" for name in ids)}


def test_copying_a_replay_command(visit, results, tmp_path):
    page = visit(publish(results, tmp_path), permissions=["clipboard-read", "clipboard-write"])
    page.click("#false .witness .copy")
    page.wait_for_selector("text=Copied")
    assert page.evaluate("navigator.clipboard.readText()") == results["claims"][1]["witness"]["replay"]


def test_drawings_and_mathematics(visit, results, tmp_path):
    page = visit(publish(results, tmp_path))
    drawings = page.locator("#false .side svg").all()
    assert [drawing.locator("path.dash").count() for drawing in drawings] == [0, 1]
    assert all(drawing.bounding_box()["height"] > 100 for drawing in drawings)
    assert page.locator("#simulated svg polyline").is_visible()
    above, below = (part.bounding_box() for part in page.locator("#true mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert "$" not in page.inner_text("main")


def test_users_text_stays_text(visit, results, tmp_path):
    claim = results["claims"][1]
    claim |= {"id": f'"{HOSTILE}', "title": HOSTILE, "outcome": "failed", "problems": [HOSTILE]}
    claim["statement"] = rf"{HOSTILE} $\text{{{HOSTILE}}}$ $\href{{javascript:0}}{{x}}$ `{HOSTILE}`"
    claim["witness"] = claim["witness"] | {"names": ["<script>", "b", "c"]}
    page = visit(publish(results, tmp_path))
    assert page.locator("script").count() == 1
    assert not page.locator("[href^=javascript]").count()
    assert page.title() == "lpsbm: 1 of 4 checks failed"
    assert page.locator("svg text", has_text="<script>").first.is_visible()
    page.click("#section-attention a")
    assert page.locator(":target h3").inner_text() == HOSTILE

    picture = tmp_path / "graph.svg"
    picture.write_text(
        draw(Graph(2, [(0, 1)]), [0, 1], names=["<script>", "\0&"], classes=["<b>", "]]>"]), "utf-8"
    )
    assert visit(picture).locator("text").all_text_contents() == ["<script>", "\ufffd&", "<b>", "]]>"]


def test_phone_dark_and_print(visit, results, tmp_path):
    results["claims"][0] |= {"statement": "$$" + "x + " * 60 + "1$$", "rerun": "lpsbm " * 80}
    page = visit(publish(results, tmp_path), viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    def brightness():
        inks = [
            page.eval_on_selector(selector, f"each => getComputedStyle(each).{paint}")
            for selector, paint in [("body", "color"), ("svg .soft", "fill")]
        ]
        return [int(ink[4:].split(",")[0]) for ink in inks]

    assert min(brightness()) > 128
    page.emulate_media(media="print")
    assert max(brightness()) < 128
    assert not page.is_visible("nav")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.is_visible("#true .lemmas")
