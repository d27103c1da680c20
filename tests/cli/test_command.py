"""The command line's contract."""

import json
import os
import pty
import resource
import select
import signal
import subprocess
from pathlib import Path

import pytest

SURVEY = Path(__file__).resolve().parents[2] / "examples/spi_survey.csv"
QUICK = ["tsom", SURVEY, "--member-map", "4x4", "--item-map=3x3", "--epochs", "2"]


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (["tsmo", SURVEY], 'Did you mean "tsom"?'),
        (["tsom", SURVEY, "--member_map", "3x3"], "Did you mean --member-map?"),
        (["tsom", SURVEY, "--group", "gruop"], 'Did you mean "group"?'),
        (["tsom", SURVEY, "--epochs", "many"], 'needs a whole number, not "many"'),
        (["tsom", SURVEY, "--epochs", "0"], "at least 1"),
        (["tsom", SURVEY, "--epochs", "2", "--epochs", "3"], "given twice"),
        (["tsom", SURVEY, "--group"], "--group needs a value"),
        (["tsom", SURVEY, "--cv", "5"], "does not take --cv"),
        (["tsom", SURVEY, "second.csv"], 'does not expect "second.csv"'),
        (["tsom"], "needs its INPUT"),
        (["parafac", "absent.csv"], "--rank is required"),
        (["parafac", SURVEY, "--rank", "5:2"], "smaller end of a range first"),
        (["parafac", SURVEY, "--rank", "2", "--absent", "zeros"], 'Did you mean "zero"?'),
    ],
)
def test_bad_usage_names_the_remedy(manyway, words, hint):
    assert hint in manyway.error(*words, status=2)


def test_each_run_gets_a_new_folder_named_after_its_input(manyway, tmp_path):
    for name in ("spi_survey-tsom", "spi_survey-tsom-2"):
        printed = manyway.run(*QUICK, cwd=tmp_path).stdout
        assert printed.endswith(f"Report: {name}/report.html\n")
        assert (tmp_path / name / "report.html").exists()


def test_the_summary_comes_as_text_as_json_or_not_at_all(manyway):
    text = manyway(*QUICK).stdout
    assert "variables" in text and "annotations" in text and "rmse" in text
    result = manyway(*QUICK, "--json", "--no-report")
    assert json.loads(result.stdout)["statistics"] == result.statistics
    assert result.summary["options"]["seed"] == 1 and result.summary["options"]["epochs"] == 2
    assert not (result.folder / "report.html").exists()
    assert manyway(*QUICK, "--quiet").stdout == ""


def test_labels_cannot_steer_the_terminal(manyway, tmp_path):
    path = tmp_path / "escapes.csv"
    path.write_text("id,\x1b[2Ja,b\u202e,c\nx,1,2,3\ny,2,1,5\nz,4,4,4\n")
    printed = manyway("tsom", path).stdout + manyway.error("tsom", path, "--id", "?", status=2)
    assert "\x1b" not in printed and "\u202e" not in printed and "\\x1b[2Ja" in printed


def test_a_terminal_shows_the_time_left_and_ctrl_c_leaves_nothing(manyway, tmp_path):
    terminal, stderr = pty.openpty()
    words = [manyway.path, *QUICK, "--starts", "1000000", "--out", tmp_path / "result"]
    with subprocess.Popen(words, stderr=stderr) as job:
        shown = b""
        while b" left" not in shown and select.select([terminal], [], [], 30)[0]:
            shown += os.read(terminal, 1000)
        job.send_signal(signal.SIGINT)
    assert b" left" in shown and job.returncode == 130
    assert list(tmp_path.iterdir()) == []


def test_too_little_address_space_is_refused_at_once(manyway):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (150 << 20, 150 << 20))

    assert "out of memory" in manyway.error(*QUICK, preexec_fn=limit, timeout=30)
