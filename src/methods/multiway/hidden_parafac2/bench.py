import numpy as np
import pandas as pd

from bench import Bench, race

from ..parafac2.simulate import mean_congruence
from .simulate import SEPARATED, simulate

WAYS = (("three-way", False), ("four-way", True))


@race()
def recovery(bench: Bench) -> None:
    """Over 20 data sets, the memberships' congruence as a share of that by Bayes' rule."""
    designs = (
        ("5 classes of 50", 50, None, 0.88),
        ("5 classes of 500", 500, None, 0.97),
        ("3 separate classes of 100", 100, SEPARATED, 0.97),
    )
    for name, size, weights, target in designs:
        for ways, four_way in WAYS:
            found = ceiling = 0.0
            for seed in range(20):
                design = simulate(seed, size, four_way=four_way, weights=weights)
                command = ("hidden-parafac2", design.save(bench.scratch), "--rank", 3)
                ours = bench.manyway(*command, "--k", design.truth.shape[1], repeats=1)
                memberships = ours.table("memberships").filter(like="class").to_numpy()
                found += mean_congruence(memberships, design.truth) / 20
                ceiling += mean_congruence(design.ceiling, design.truth) / 20
            bench.check(f"{name}, {ways}: congruence, ceiling", found, ceiling)
            bench.check("  share of the ceiling", found / ceiling, at_least=target)
            bench.note("  one data set", ours)


@race()
def wals(bench: Bench) -> None:
    """Hong's starts: the true memberships plus w times uniform noise."""
    for (ways, four_way), printed in zip(WAYS, (0.77, 0.74), strict=True):
        for w in (0, 1, 2):
            fit = congruence = 0.0
            for seed in range(10):
                design = simulate(seed, 50, four_way=four_way)
                noise = np.random.default_rng(seed).random(design.truth.shape)
                start = bench.scratch / "start.csv"
                pd.DataFrame(design.truth + w * noise, columns=list("abcde")).to_csv(
                    start, index=False
                )
                command = ("hidden-parafac2", design.save(bench.scratch), "--rank", 3, "--k", 5)
                ours = bench.manyway(
                    *command, "--estimator", "wals", "--memberships", start, repeats=1
                )
                memberships = ours.table("memberships").filter(like="class").to_numpy()
                fit += ours["fit"] / 10
                congruence += mean_congruence(memberships, design.truth) / 10
            bench.check(
                f"{ways}, w = {w}: fit", fit, at_least=printed - 0.01, at_most=printed + 0.01
            )
            bench.check("  congruence of the memberships", congruence)


@race()
def verdicts(bench: Bench) -> None:
    """How many of 40 data sets get each verdict."""
    designs = (
        ("no classes", 100, np.ones((3, 3))),
        ("5 classes of 50", 50, None),
        ("3 separate classes of 100", 100, SEPARATED),
    )
    for name, size, weights in designs:
        said = []
        for seed in range(40):
            design = simulate(seed, size, four_way=seed >= 20, weights=weights)
            command = ("hidden-parafac2", design.save(bench.scratch), "--rank", 3)
            said.append(
                bench.manyway(*command, "--k", design.truth.shape[1], repeats=1)["identification"]
            )
        for verdict in ("absent", "weak", "clear"):
            bench.check(f"{name}: {verdict}", said.count(verdict))
