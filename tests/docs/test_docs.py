"""The manual's commands run, its links lead somewhere, and its reference pages are current."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# The examples of the reference pages are those of the help, which the common checks run.
GUIDES = [page for page in PAGES if page.parent.name != "reference"]


def name_of(page):
    return str(page.relative_to(ROOT))


def commands_of(page):
    """A synopsis, whose first operands are in capitals, is no command."""
    text = page.read_text().replace("\\\n", "")
    lines = re.findall(r"^ *(?:build/)?(manyway [a-z].*)$", text, re.MULTILINE)
    shown = [
        line for line in lines if re.search(rf"^(    |    .*/|build/){re.escape(line)}", text, re.M)
    ]
    synopsis = re.compile(r"manyway \S+ +(\[|[A-Z]+\b)")
    return [line for line in shown if page.name != "command.md" or not synopsis.match(line)]


@pytest.mark.parametrize("page", filter(commands_of, GUIDES), ids=name_of)
def test_the_commands_run_on_the_files_that_example_writes(page, tmp_path):
    subject = page.stem if page.parent.name == "methods" else "all"
    path = f"{ROOT / 'build'}{os.pathsep}{os.environ['PATH']}"
    for line in [f"manyway example {subject}", *commands_of(page)]:
        process = subprocess.run(
            line, shell=True, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
        )
        assert process.returncode == 0, f"{line}\n{process.stderr.decode()}"


def test_the_races_that_the_manual_names_exist():
    text = "".join(page.read_text() for page in GUIDES)
    names = " ".join(re.findall(r"\./run bench((?: [a-z][\w:-]*)+)", text)).split()
    subprocess.run([sys.executable, "-B", "-m", "bench", "--list", *names], cwd=ROOT, check=True)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r'(?:\]\(|src="|href=")([^)":\s]+)[)"]', page.read_text()):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{name_of(page)}: {link}")
    assert not broken


def test_the_reference_pages_follow_the_descriptors(tmp_path):
    generate = [sys.executable, "-B", "-m", "tools.generate", "reference", "build/manyway"]
    subprocess.run([*generate, tmp_path], cwd=ROOT, check=True)
    pages = ROOT.glob("docs/reference/*.md")
    stale = [page.name for page in pages if page.read_text() != (tmp_path / page.name).read_text()]
    assert not stale, "run ./run docs"
