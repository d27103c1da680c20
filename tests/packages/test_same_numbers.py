"""Every method gives the same tables through the command, C, Python and R.

The packages get data frames, with numbers as exact as the command's reader makes them.
"""

import json
import warnings

import pandas as pd
import pytest

from tests.support import ROOT, check_lines
from tools.generate import python_functions, r_functions
from tools.generate.descriptors import read_registry
from tools.generate.examples import parse_line

REGISTRY = read_registry(ROOT / "build/manyway")

# Options go in by their rows; the rest is the typed calls of the method's own header.
C_CALL = """
    {{
        mw_{name}_options options = mw_{name}_defaults();
        const mw_data *data = prepare(&mw_{name}_method, &options, {words});
        save(mw_{name}(data, &options, NULL, &result, &error), {folder});
    }}"""

C_PROGRAM = """
#include <manyway/io.h>
#include <stdio.h>
#include <stdlib.h>
{includes}
static mw_result *result;
static mw_error error;
static void check(mw_status status) {{ if (status != MW_OK) puts(error.message), exit(1); }}
static void save(mw_status status, const char *folder)
{{
    check(status);
    check(mw_save(result, folder, &(mw_save_options){{.no_report = true}}, &error));
}}
static const mw_data *prepare(const mw_method *method, void *options, const char **words)
{{
    mw_option rows[MW_MAX_OPTIONS];
    mw_read_options file = {{0}};
    mw_data *data;
    mw_action_options(&method->fit, rows);
    for (const char **pair = words + 1; *pair; pair += 2) {{
        const mw_option *row = mw_option_find(rows, pair[0]);
        if (!row)
            check(mw_option_parse(mw_option_find(mw_read_option_rows(), *pair), pair[1], &file, 0));
        else if (row->kind != MW_OPTION_DATA)
            check(mw_option_parse(row, pair[1], options, &error));
        else
            check(mw_read(pair[1], NULL, &data, &error)), mw_option_set_data(row, data, options);
    }}
    if (!*words[0])
        return NULL;
    check(mw_read(words[0], &(mw_read_request){{&file, &method->fit, options}}, &data, &error));
    return data;
}}
int main(void)
{{{calls}
}}
"""


class Case:
    """A line of a method's checks.txt."""

    def __init__(self, method, line, number):
        self.method = method
        self.name = f"{method.name}-{number}"
        self.source, self.given = parse_line(line, method.options + REGISTRY.call_options)
        self.operands = [self.source] if self.source else []
        self.is_frame = (self.source or "").endswith(".csv") and not any(
            option in REGISTRY.call_options for option, _ in self.given
        )


def list_cases():
    for method in REGISTRY.methods:
        lines = check_lines(method.name)
        yield from (Case(method, line, number) for number, line in enumerate(lines))


CASES = list(list_cases())


def read_frame(path):
    return pd.read_csv(ROOT / path, float_precision="round_trip")


def run_in_c(shell, folder):
    calls, headers = [], set()
    for case in CASES:
        name = case.method.name.replace("-", "_")
        words = [
            case.source or "",
            *(word for option, text in case.given for word in (option.name, text)),
        ]
        listed = f"(const char *[]){{{', '.join(map(json.dumps, words))}, NULL}}"
        calls.append(C_CALL.format(name=name, words=listed, folder=f'"{folder / case.name}"'))
        headers.update(ROOT.glob(f"src/methods/*/{name}/{name}.h"))
    folder.mkdir()
    includes = "\n".join(f'#include "{header}"' for header in headers)
    (folder / "all.c").write_text(C_PROGRAM.format(includes=includes, calls="".join(calls)))
    libraries = [f"-L{ROOT}/build", f"-Wl,-rpath,{ROOT}/build", "-lmanyway-io", "-lmanyway"]
    shell("cc", f"-I{ROOT}/include", "all.c", *libraries, cwd=folder)
    shell(folder / "a.out", cwd=ROOT)


def run_in_python(mw, folder):
    import matplotlib.pyplot as plt

    folder.mkdir()
    for case in CASES:
        options = {
            python_functions.identifier(option.name): read_frame(text)
            if option.kind == "data" and text.endswith(".csv")
            else eval(python_functions.literal(option, text))
            for option, text in case.given
        }
        data = read_frame(case.source) if case.is_frame else case.source and ROOT / case.source
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", mw.ManywayWarning)
            result = getattr(mw, python_functions.identifier(case.method.name))(data, **options)
        result.save(folder / case.name, report=False)
        assert len(result.plot().axes) > 0
        plt.close("all")


def run_in_r(rscript, folder):
    folder.mkdir()
    lines = []
    for case in CASES:
        data = json.dumps(case.source) if case.source else "NULL"
        arguments = [f"read.csv({data}, check.names = FALSE)" if case.is_frame else data]
        given = {option.name: r_functions.literal(option, text) for option, text in case.given}
        if any(option.name == "seed" for option in case.method.options):
            given.setdefault("seed", "1")
        arguments += [f"{r_functions.identifier(name)} = {text}" for name, text in given.items()]
        lines += [
            f"result <- mw_{r_functions.identifier(case.method.name)}({', '.join(arguments)})",
            f'mw_save(result, "{folder / case.name}", report = FALSE)',
            "plot(result); invisible(capture.output(summary(result)))",
            "stopifnot(length(fitted(result)) > 0)",
        ]
    rscript("\n".join(lines))


def outcome(folder):
    statistics = json.loads((folder / "summary.json").read_text())["statistics"]
    return statistics, {path.name: path.read_text() for path in folder.glob("*.csv")}


@pytest.mark.parametrize("front", ["c", "python", "r"])
def test_every_method_gives_the_commands_numbers(front, manyway, request, tmp_path):
    run, fixture = {
        "c": (run_in_c, "shell"),
        "python": (run_in_python, "mw"),
        "r": (run_in_r, "rscript"),
    }[front]
    run(request.getfixturevalue(fixture), tmp_path / front)
    for case in CASES:
        words = [f"--{option.name}={text}" for option, text in case.given]
        expected = manyway(case.method.name, *case.operands, *words, "--no-report").folder
        is_same = outcome(tmp_path / front / case.name) == outcome(expected)
        assert is_same, case.name
