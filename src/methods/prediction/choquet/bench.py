"""Races for choquet, against R's quadprog on the same quadratic programme."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, Debian, race

SCRIPT = Path(__file__).parent / "quadprog.R"
QUADPROG = Debian("r-cran-quadprog")
COSTS = {"esl": "", "era": "", "lev": "", "car": "c1,c2"}


def write_judgements(path: Path, rows: int, criteria: int) -> None:
    """Noisy scores from a capacity that is a sum of twenty minima and maxima."""
    draw = np.random.default_rng(1)
    values = draw.random((rows, criteria)).round(3)
    score = draw.normal(0, 0.05, rows)
    for term, weight in enumerate(draw.dirichlet(np.ones(20))):
        members = values[:, draw.choice(criteria, draw.integers(1, 5), replace=False)]
        score += weight * (members.min(axis=1) if term % 2 else members.max(axis=1))
    table = pd.DataFrame(values).add_prefix("c").assign(score=score.round(4))
    table.to_csv(path, index_label="id")


def judgements(bench: Bench, rows: int, criteria: int) -> list[object]:
    path = bench.generated("judgements.csv", write_judgements, rows, criteria)
    return [path, "--target", "score"]


def monotone_set(bench: Bench, name: str) -> list[object]:
    costs = ["--cost", COSTS[name]] if COSTS[name] else []
    return [bench.data(f"tables/monotone_{name}.csv"), "--target", "score", *costs]


@race(QUADPROG)
def optimum(bench: Bench) -> None:
    for name, costs in COSTS.items():
        words = monotone_set(bench, name)
        ours = bench.manyway("choquet", *words, "--task", "regression", repeats=5)
        peer = bench.peer(QUADPROG, SCRIPT, words[0], costs, repeats=5)
        bench.compare(f"{name}, in a new process", ours, peer, speedup=2)
        bench.check("  loss", ours["loss"], peer["loss"], at_most=peer["loss"] * (1 + 1e-7))
        repeated = replace(peer, seconds=peer["repeated"])
        options = ["target=score", "task=regression", *([f"cost={costs}"] if costs else [])]
        refitted = bench.refit("choquet", words[0], *options)
        bench.compare("  repeated in one process", refitted, repeated, speedup=2)
        as_classes = bench.manyway("choquet", *words, repeats=5)
        bench.compare("  new, with classes and ROC too", as_classes, peer, speedup=2)


@race(QUADPROG)
def ten_criteria(bench: Bench) -> None:
    words = judgements(bench, 2000, 10)
    ours = bench.manyway("choquet", *words, repeats=1)
    peer = bench.peer(QUADPROG, SCRIPT, words[0], "", repeats=1)
    bench.compare("2,000 rows, 1,024 weights", ours, peer, speedup=2)
    bench.check("  loss", ours["loss"], peer["loss"], at_most=peer["loss"] * (1 + 1e-7))
    for options in ["--model", "dnf"], ["--model", "dnf", "--monotone"], ["--k", "3"]:
        bench.note("  " + " ".join(options), bench.manyway("choquet", *words, *options, repeats=1))


@race()
def models(bench: Bench) -> None:
    for name in COSTS:
        result = bench.manyway("choquet", *monotone_set(bench, name), "--cv", 10, repeats=1)
        for model, rmse, accuracy in result.table("comparison").itertuples(index=False):
            bench.check(f"{name}, {model}: RMSE", rmse)
            bench.check("  accuracy", accuracy)


@race()
def shuffled_labels(bench: Bench) -> None:
    for name in COSTS:
        bench.shuffled_labels("choquet", bench.data(f"tables/monotone_{name}.csv"), "score")


@race()
def threads(bench: Bench) -> None:
    bench.two_threads("500,000 x 8", "choquet", *judgements(bench, 500_000, 8))
    bench.two_threads("20,000 x 8, --cv 10", "choquet", *judgements(bench, 20_000, 8), "--cv", 10)
