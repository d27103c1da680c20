"""The code on the packages' pages of the manual runs."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def code_of(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL))


def test_the_python_page(mw, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    exec(code_of("python.md", "python"), {})
    assert (tmp_path / "survey-maps/report.html").exists()


def test_the_r_page(rscript, tmp_path):
    rscript(f'setwd("{tmp_path}")\n{code_of("r.md", "r")}')
    assert (tmp_path / "survey-maps/report.html").exists()


def test_the_readme(mw, rscript, monkeypatch):
    monkeypatch.chdir(DOCS.parent)
    names = {}
    exec(code_of("../README.md", "python"), names)
    assert "groups" in names["result"].tables
    rscript(f'{code_of("../README.md", "r")}\nstopifnot("groups" %in% names(result$tables))')
