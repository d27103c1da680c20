import itertools
from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, Debian, Measured, race
from src.methods.prediction.conjoint.planted import Study, paper_study

HERE = Path(__file__).parent
BAYESM = Debian("r-cran-bayesm", "r-cran-coda")
ROLES = ("--id", "respondent", "--target", "rating")


def fit(bench: Bench, study: Study, *options: object, repeats: int = 0) -> Measured:
    study.table.to_csv(bench.scratch / "study.csv", index=False)
    return bench.manyway("conjoint", bench.scratch / "study.csv", *ROLES, *options, repeats=repeats)


def per_thousand_effective(run: Measured) -> Measured:
    return run.per(run["market_effective_size"] / 1000)


def share_in_planted_class(run: Measured, study: Study) -> float:
    counts = pd.crosstab(study.classes, run.table("clusters")["cluster"].to_numpy())
    return float(counts.max(axis=0).sum() / len(study.classes))


@race(BAYESM)
def effective_draws(bench: Bench) -> None:
    """Seconds for 1,000 effective draws of the worst-mixing mean slope, warm-up included."""
    for own, name in ((False, "one design"), (True, "a design each")):
        study = paper_study(1, own=own)
        ours, bare = fit(bench, study, "--k", 3), fit(bench, study, "--k", 3, "--cv", 0)
        peer = bench.peer(BAYESM, HERE / "peer.R", bench.scratch / "study.csv", 3, repeats=1)
        for run, case in ((bare, "--cv 0"), (ours, "with the default holdout fits")):
            bench.compare(
                f"300 x 16 x 9, {name}, {case}",
                per_thousand_effective(run),
                per_thousand_effective(peer),
                speedup=10,
            )


@race()
def every_chain(bench: Bench) -> None:
    """Single chains with default priors: 4 on each of 10 studies."""
    shares = []
    for seed, chain in itertools.product(range(10), range(4)):
        study = paper_study(seed)
        run = fit(bench, study, "--k", 3, "--chains", 1, "--cv", 0, "--seed", chain, repeats=1)
        shares.append(share_in_planted_class(run, study))
    bench.check("share in the planted class, worst of 40 chains", min(shares), at_least=0.9)


@race()
def recovery(bench: Bench) -> None:
    """The paper's Monte Carlo design, against an independent simulation of it."""
    for k, reference in ((1, 0.958), (2, 0.953), (3, 0.947)):
        correlations = []
        for seed, (spread, noise) in enumerate(itertools.product((0.1, 0.25, 0.5), (0.4, 1, 2))):
            study = paper_study(10 * k + seed, k=k, spread=spread, noise=noise)
            run = fit(bench, study, "--k", max(k, 2), "--draws", 200, "--cv", 0, repeats=1)
            found = run.table("partworths").filter(regex="^x").to_numpy()
            correlations += [
                np.corrcoef(a, b)[0, 1] for a, b in zip(found, study.slopes, strict=True)
            ]
        mean = float(np.mean(correlations))
        bench.check(f"{k} segments: corr(beta)", mean, reference, at_least=reference - 0.03)


@race()
def large(bench: Bench) -> None:
    for n in (300, 3000):
        bench.note(f"{n:,} x 16 x 9, 3 classes", fit(bench, paper_study(2, n), "--k", 3))
    bench.two_threads(
        "3,000 respondents", "conjoint", bench.scratch / "study.csv", *ROLES, "--k", 3
    )
