"""Walks the registry. Each method's figures are kept, so that it can be timed again by itself."""

import json
from collections.abc import Callable

from bench.process import BUILD
from bench.sweep.cases import list_cases
from bench.sweep.gaps import gain_of, gaps_of_method, growth_of
from bench.sweep.table import write_table
from bench.sweep.timing import HOME, Figures, small_wait_allowed, time_case
from tools.generate.descriptors import Method, read_registry

PARTS = ["threads", "fronts", "reports", "peers"]
ROW = "  {:>8} {:>8} {:>8} {:>20} {:>7} {:>7} {:>8}  {}"
HEADER = ROW.format("small", "usual", "large", "read, fit, write", "MB", "growth", "threads", "")


def show_case(case: Figures) -> None:
    if "error" in case:
        print(f"  FAILED {case['name']}: {case['error']}", flush=True)
        return
    large, gain = case["large"], gain_of(case)
    waits = [f"{case[size]['wait']:.3f}" for size in ("small", "usual", "large")]
    stages = ", ".join(f"{large[stage]:.2f}" for stage in ("read", "fit", "write"))
    figures = [f"{large['peak_mb']:.0f}", f"{growth_of(case):.1f}x", f"{gain:.2f}x" if gain else ""]
    print(ROW.format(*waits, stages, *figures, case["name"]), flush=True)


def sweep_method(method: Method, seed: int, parts: list[str]) -> Figures:
    cases = []
    for number, case in enumerate(list_cases(method)):
        try:
            cases.append(time_case(method, case, seed, parts, is_plain=number == 0))
        except RuntimeError as error:
            cases.append(
                {
                    "name": case.name,
                    "error": " ".join(str(error).split(" exited ")[-1].split())[:400],
                }
            )
        show_case(cases[-1])
    return {"cases": cases, "small_wait_allowed": small_wait_allowed()}


def kept_records(names: list[str]) -> dict[str, Figures]:
    paths = [HOME / f"{name}.json" for name in names]
    return {path.stem: json.loads(path.read_text()) for path in paths if path.exists()}


def print_gaps(records: dict[str, Figures]) -> None:
    gaps = [(*found, name) for name, record in records.items() for found in gaps_of_method(record)]
    missed = sorted((row for row in gaps if row[0].factor > 1), key=lambda row: -row[0].factor)
    print(f"\nTargets: {len(gaps) - len(missed)} met, {len(missed)} missed. The worst first:")
    for gap, case, name in missed:
        print(f"  {gap.factor:6.2f}  {name}: {gap.topic}, {gap.figure}: {case}")


def sweep(
    names: list[str], seed: int, parts: list[str], race: Callable[[str], list[Figures]]
) -> None:
    """`race` runs a method's races against peers, and gives their ratios."""
    HOME.mkdir(exist_ok=True)
    methods = read_registry(str(BUILD / "manyway")).methods
    chosen = [method for method in methods if method.name in names or not names]
    print(f"Seconds of the whole wait; the rest is of the large input.\n{HEADER}")
    for method in chosen:
        print(method.name, flush=True)
        record = sweep_method(method, seed, parts)
        if "peers" in parts:
            record["races"] = race(method.name)
        (HOME / f"{method.name}.json").write_text(json.dumps(record))
    print_gaps(kept_records([method.name for method in chosen]))
    table = write_table(kept_records([method.name for method in methods]))
    (HOME / "table.md").write_text(table, encoding="utf-8")
    print(f"\nThe table for docs/performance.md is in {HOME / 'table.md'}")
