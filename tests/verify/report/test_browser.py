import json
import os
import re
import shutil
import subprocess

import pytest

from lpsbm.solvers import Graph
from lpsbm.solvers.pictures import marks
from lpsbm.solvers.pictures.drawing import draw
from lpsbm.verify.report import publish
from lpsbm.verify.run import history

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
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or noise.append(request.url))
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
    targets = page.eval_on_selector_all(
        "a:not([download])", "all => all.map(each => each.getAttribute('href'))"
    )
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
    page.locator("#section-attention a").first.click()
    assert page.locator(":target h3 a").inner_text() == HOSTILE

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


def test_a_filtered_view_has_an_address(visit, results, tmp_path):
    results["claims"] += [results["claims"][1] | {"id": f"more-{i}"} for i in range(3)]
    page = visit(publish(results, tmp_path))
    page.click("[data-filter=refuted]")
    page.click("#section-verdicts >> text=The claim without")
    address, cards = page.url, shown(page)
    assert address.endswith("?only=refuted#without")
    page.goto("about:blank")
    for load in (lambda: page.goto(address), page.reload):
        load()
        assert shown(page) == cards
        assert 0 < page.locator("#without").bounding_box()["y"] < 200
    for junk in ("#%E0%A4%A", "?only=%&x#%", "?only=refuted#true"):
        page.goto(address.partition("?")[0] + junk)
        assert "true" in shown(page)


def test_a_red_run_opens_with_causes_commands_and_the_source(visit, results, tmp_path):
    history.add(tmp_path / "history", results)
    results |= {"code": "other", "sources": results["sources"] | {"solvers/models/cuts.py": "other"}}
    for claim in results["claims"][:3]:
        claim |= {"outcome": "failed", "problems": ["ZeroDivisionError: by zero\non " + "Case " * 200]}
    results["history"] = history.compare(history.read(tmp_path / "history"), results)
    page = visit(publish(results, tmp_path), viewport={"width": 1280, "height": 720})
    top = page.locator("#section-attention")
    assert "differs from the last run's, in solvers/models/cuts.py." in top.inner_text()
    assert top.inner_text().count("ZeroDivisionError") == 3
    assert top.locator(".command code").all_inner_texts() == [c["rerun"] for c in results["claims"][:3]]
    assert top.locator(".copy").last.bounding_box()["y"] < 720
    passed, _, failed = (
        line.get_attribute("stroke") for line in page.locator("#section-trends polyline").all()[:3]
    )
    assert (passed, failed) == (marks.colour(marks.GREEN), marks.colour(marks.RED))


CLIPPED_LABELS = """() => [...document.querySelectorAll("svg text")].filter((label) => {
  const box = label.getBoundingClientRect(), frame = label.ownerSVGElement.getBoundingClientRect();
  return box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1;
}).map((label) => label.textContent)"""


def test_each_counterexample_and_plot_is_saved_as_a_file(visit, results, library, tmp_path):
    panels = results["claims"][3]["simulation"]["figures"][0]["panels"]
    panels.append(panels[0] | {"title": "b", "rules": [{"x": 0.49, "name": "64 ln 2"}]})
    page = visit(publish(results | {"libraries": [library]}, tmp_path))
    page.click("#simulated .values summary")
    assert page.locator("#simulated .values td").all_inner_texts()[:4] == ["0.1", "0.6", "0.5", "0.9"]
    labels, image = {}, page.context.browser.new_page()
    for link in page.locator("a[download]").all():
        with page.expect_download() as download:
            link.click()
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        image.goto(file.as_uri())
        assert image.evaluate(CLIPPED_LABELS) == []
        assert "var(" not in file.read_text("utf-8")
        labels[file.stem] = set(image.locator("text").all_text_contents())
    image.close()
    assert {"λ\xa0=\xa03/2", "DLP", "{001}", "≠", "MAP", "{010}", "y = 1"} <= labels["false"]
    assert {"Accuracy", "a", "b", "LP"} <= labels["simulated-1"]
    assert "64 ln 2" in labels["simulated-1-panel-2"]
    assert "Observed" in labels["toy-1"]


def test_a_finding_shows_its_node_and_loop_at_one_size(visit, results, library, tmp_path):
    page = visit(publish(results | {"libraries": [library]}, tmp_path))
    observed, expected = page.locator("#toy .side svg").all()
    assert observed.bounding_box()["width"] == expected.bounding_box()["width"] > 150
    for drawing in (observed, expected):
        ring, node = (drawing.locator(part).bounding_box() for part in (".ring", "text:text-is('1')"))
        assert ring["x"] < node["x"] < ring["x"] + ring["width"]
        assert drawing.locator("circle.line").count() == 1
    assert page.get_by_text("check number 14: 3 of 40 failed").count() == 2  # In the table and on the card.


LONG = (
    r"$$\hat z = \arg\max_z \exp \left( \sum_{uv \in E} (J_{uv} - \kappa) \sigma_u \sigma_v"
    + r" + \frac{\kappa M^2}{2}" * 12
    + r"\right)$$ and $"
    + "x_i + " * 40
    + "1$"
)
CUT_OFF = """() => [...document.querySelectorAll("math, td, .badge")].filter((part) => {
  const card = part.closest(".card")?.getBoundingClientRect();
  return card && part.checkVisibility() && part.getBoundingClientRect().right > card.right;
}).map((part) => part.textContent)"""


@pytest.mark.parametrize(("media", "width"), [("screen", 360), ("print", 680)])
def test_nothing_is_cut_off_on_a_phone_or_on_paper(visit, results, library, tmp_path, media, width):
    results["claims"][0]["statement"] = LONG
    page = visit(
        publish(results | {"libraries": [library]}, tmp_path), viewport={"width": width, "height": 700}
    )
    page.emulate_media(media=media)
    assert page.evaluate(CUT_OFF) == []


def test_firefox_sets_the_mathematics_and_runs_the_filter(results, library, tmp_path):
    if not (firefox := shutil.which("firefox-esr")):
        pytest.skip("there is no firefox-esr on the PATH")
    results["claims"][0]["statement"] = LONG
    page = publish(results | {"libraries": [library]}, tmp_path)
    # Playwright cannot drive a stock Firefox, so a copy of the page measures itself and prints the result.
    probe = f"""<script>
      const [above, below] = all("#true mfrac > *").map((part) => part.getBoundingClientRect());
      const cut = ({CUT_OFF})(), cards = all("article:not([hidden])").map((card) => card.id);
      dump("\\nFOUND " + JSON.stringify([above.height > 0 && above.bottom <= below.top, cut, cards]) + "\\n");
    </script>"""
    text = re.sub(r"<meta http-equiv.*?>", "", page.read_text("utf-8"), flags=re.DOTALL)
    page.write_text(text.replace("</body>", probe), "utf-8")
    (profile := tmp_path / "profile").mkdir()
    (profile / "user.js").write_text('user_pref("browser.dom.window.dump.enabled", true);')
    options = ["--headless", "--no-remote", "--offline", "--profile", profile, "--window-size", "400,800"]
    done = subprocess.run(
        [firefox, *options, "--screenshot", tmp_path / "page.png", f"{page.as_uri()}?only=holds"],
        env=os.environ | {"HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert json.loads(re.search("FOUND (.*)", done.stdout)[1]) == [True, [], ["true"]]
