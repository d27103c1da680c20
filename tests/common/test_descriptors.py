"""What every method owes its users, checked through the command."""

import json
import os
import re
import shlex
import subprocess

import pytest

from tests.support import ROOT, check_lines

LISTING = subprocess.check_output([ROOT / "build/manyway", "methods", "--json"])
METHODS = [
    method
    for method in json.loads(LISTING)["methods"]
    if os.environ.get("MANYWAY_METHOD", method["name"]) == method["name"]
]
each_method = pytest.mark.parametrize("method", METHODS, ids=[method["name"] for method in METHODS])


def check_commands(method):
    return [[method["name"], *shlex.split(line)] for line in check_lines(method["name"])]


@each_method
def test_the_example_in_the_help_runs_on_the_files_that_are_written(manyway, method, tmp_path):
    assert manyway.run("example", method["name"], cwd=tmp_path).returncode == 0
    text = manyway.run(method["name"], "--help").stdout
    example = re.search(r"^Example:\n  manyway (.*)$", text, re.MULTILINE).group(1)
    result = manyway(*shlex.split(example), cwd=tmp_path)
    assert result.summary["method"] == method["name"]
    assert result.summary["findings"] and result.summary["procedure"] and method["citations"]
    assert (result.folder / "report.html").exists()
    assert set(result.summary["options"]) >= {row["name"] for row in method["fit"]["options"]}


@each_method
def test_it_is_suggested_for_a_file_that_it_suits(manyway, method):
    sources = [shlex.split(method["example"])[0], *(words[1] for words in check_commands(method))]
    sources = [source for source in dict.fromkeys(sources) if not source.startswith("--")]
    for source in sources:
        advice = json.loads(manyway.run("suggest", source, "--json").stdout)
        if method["name"] in advice["suggestions"]:
            manyway(*shlex.split(advice["suggestions"][method["name"]]["command"])[1:])
            return
    assert "no_input" in method["fit"]["forms"], "give the descriptor MW_USES"


@each_method
def test_another_seed_is_really_used(manyway, method):
    def outcome(words, seed):
        folder = manyway(*words, "--seed", seed, "--no-report").folder
        return [path.read_bytes() for path in sorted(folder.glob("*.csv"))]

    if not any(row["name"] == "seed" for row in method["fit"]["options"]):
        assert "does not take --seed" in manyway.error(
            *check_commands(method)[0], "--seed", 2, status=2
        )
        return
    assert any(outcome(words, 1) != outcome(words, 2) for words in check_commands(method))


@each_method
def test_options_have_distinct_names_and_the_manual_has_a_page(method):
    shared = json.loads(LISTING)["call_options"] + json.loads(LISTING)["output_options"]
    for action in filter(None, [method["fit"], method["predict"]]):
        names = [row["name"] for row in action["options"] + shared]
        assert len(set(names)) == len(names)
    assert (ROOT / "docs/methods" / f"{method['name']}.md").exists()
