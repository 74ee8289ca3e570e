"""What a reader meets on the page: its mathematics, its notation, its plots and its commands."""

import html
import os
import re
import subprocess
import sys
import sysconfig
from xml.etree import ElementTree

import pytest

from lpsbm.solvers.pictures import charts
from lpsbm.verify.claims.check import blank
from lpsbm.verify.claims.loading import shipped
from lpsbm.verify.claims.papers import XU, YAMAGUCHI
from lpsbm.verify.report.glossary import terms
from lpsbm.verify.report.images import counterexample
from lpsbm.verify.report.page import render
from lpsbm.verify.report.typeset import prose
from lpsbm.verify.run import provenance
from lpsbm.verify.run.settings import Run


def words(markup):
    return html.unescape(re.sub("<[^>]+>", "", str(markup)))


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"$\arg\max_z f$", "arg\u2009maxzf"),
        (r"$\arg \min_z$ $\argmin$ $\mathop{\mathrm{arg\,min}}$", "arg\u2009minz" + " arg\u2009min" * 2),
        (r"\(\operatorname{Tr} A + \sgn x\)", "TrA+sgnx"),
        (r"\[\mathbbm{1} \bm{x} \boldsymbol\mu \mathbb R\]", "𝟙𝒙𝝁ℝ"),
        (r"$\begin{aligned} a &= b \\ c &= d \end{aligned}$", "a=bc=d"),
        (r"\begin{equation} a \label{one} \nonumber \end{equation}", "a"),
    ],
)
def test_common_latex_is_typeset(tex, shown):
    assert "<math" in prose(tex)
    assert words(prose(tex)) == shown


def test_what_is_not_mathematics_is_shown_as_typed():
    assert prose(r"a $x^$ <") == """a <code class="tex">$x^$</code> &lt;"""
    assert prose(r"$\mystery x$") == r"""<code class="tex">$\mystery x$</code>"""
    assert prose("$5 or $10 in a_file") == "$5 or $10 in a_file"


def test_mathematics_is_spaced_as_in_tex():
    signs = ElementTree.fromstring(prose(r"$\lambda \ln t / \ln(r)$")).iter("mo")
    spaced = [(sign.text, sign.get("lspace") != "0", sign.get("rspace") != "0") for sign in signs]
    assert spaced[:3] == [("ln", True, True), ("/", False, False), ("ln", False, False)]


def test_every_shipped_card_is_typeset_and_explains_its_abbreviations():
    for claim in shipped().values():
        record = blank(claim, Run())
        shown = prose(" ".join([record["title"], record["statement"], record["repair"] or ""]))
        assert 'class="tex"' not in shown, claim
        assert set(re.findall(r"\b[A-Z]{2,}\b", re.sub("<[^>]+>", " ", shown))) <= set(terms(record)), claim


def test_a_letter_is_explained_as_its_own_paper_uses_it(results):
    claim = results["claims"][0] | {"statement": r"Under Conditions 3 to 5, the DLP's $Q$ needs $\mu$."}
    found = terms(claim | {"paper": YAMAGUCHI})
    assert {"Condition 4", "DLP", "Q", "t", "α", "K"} <= set(found)
    assert not {"Condition 2", "LP", "N"} & set(found)
    assert "label" in terms(claim | {"paper": XU})["μ"] != found["μ"]
    assert list(terms(claim | {"paper": ""})) == ["DLP"]


def test_a_false_claim_is_marked_before_it_is_read_and_shows_no_raw_notation(results):
    results["claims"] = [claim := results["claims"][1]]
    claim["witness"]["parameters"] = {"d_mu": "1"}
    claim["witness"]["sides"][0]["text"] = "2*ε**3"
    page = render(results)
    assert words(page.partition("<article")[2].partition("<h3>")[2]).startswith("False: The claim")
    assert page.count("only on this side") == 2
    assert "d<sub>μ</sub> = 1" in page
    assert "d_μ" not in counterexample(claim["witness"])
    assert "2ε³" in page
    assert not re.search(r"\*\*|d_μ|\b1 ?claims", words(page.partition("<main>")[2]))


def test_lines_that_coincide_can_be_told_apart_and_limits_move_no_point():
    series = [{"name": name, "x": [0, 1, 2], "y": [0.1, 0.2, 1]} for name in ("LP", "SBM", "PLSBM")]
    panel = {"title": "", "x": "", "y": "", "limits": [0.3, 1], "series": series}
    lines = ElementTree.fromstring(charts.panels({"panels": [panel]})[0]).findall(".//{*}polyline")
    assert len({line.get("stroke-dasharray") for line in lines}) == 3
    assert len({point.split(",")[1] for point in lines[0].get("points").split()}) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a POSIX shell")
def test_copied_commands_run_when_the_environment_is_not_active(results, library, tmp_path, monkeypatch):
    (scripts := tmp_path / "my env/bin").mkdir(parents=True)
    (scripts / "lpsbm").write_text("#!/bin/sh\necho found\n")
    (scripts / "lpsbm").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(scripts))
    monkeypatch.setenv("PATH", os.defpath)
    page = render(results | {"programs": provenance.programs(), "libraries": [library]})
    commands = re.findall(r'<code tabindex="0">(.*?)</code>', page)
    assert len(commands) == 9
    for command in commands:
        assert subprocess.check_output(html.unescape(command), shell=True) == b"found\n"
    monkeypatch.setenv("PATH", str(scripts))
    assert provenance.programs() == ""
