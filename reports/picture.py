"""Photograph index.html, beside this file, as report.png: the summary and a counterexample side by side.

It needs the extra `browser`, and Chromium on the PATH or installed by `playwright install chromium`.
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
SHOWN = ["theorem-6-undirected-printed", "rq1"]
"""The claims on the right."""

LAYOUT = """(shown) => {
  const main = document.querySelector("main"), right = document.createElement("main");
  right.append(...shown.map((id) => document.getElementById(id)));
  main.after(right);
}"""
STYLE = """
  body { display: grid; grid-template-columns: 1080px 720px; }
  main { width: 100%; margin: 0; }
  main + main { padding: 1.5rem 1.5rem 0 0; }
  nav, .evidence { display: none; }
"""

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1800, "height": 1100})
    page.goto((HERE / "index.html").as_uri())
    page.evaluate(LAYOUT, SHOWN)
    page.add_style_tag(content=STYLE)
    page.screenshot(path=HERE / "report.png")
