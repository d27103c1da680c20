from pathlib import Path

import numpy as np
import pandas as pd

from bench import Bench, race
from src.methods.simulation.scratch import half_spaces

FORCES = ["normal_force", "radial_force"]
FACTORS = ["diameter", "speed", "depth"]


def folder_of(bench: Bench, *arguments: object) -> Path:
    folder = bench.manyway(*arguments, repeats=1).folder
    assert folder
    return folder


def papers_design(bench: Bench, diameters: str) -> Path:
    factors = f"depth=5:10,speed=525:1275,diameter={diameters}"
    shape = ("--replicates", 2, "--centres", 7, "--alpha", 1.5)
    return folder_of(bench, "response-surface", "--factors", factors, *shape) / "design.csv"


@race()
def geometry(bench: Bench) -> None:
    ours, theirs = half_spaces.both_volumes(3000).T
    bench.check(
        "3,000 pairs: largest difference from Qhull", abs(ours - theirs).max(), at_most=1e-12
    )
    bench.check("  pairs that touch or lie apart", (theirs == 0).sum())
    runs = [bench.manyway("scratch", "--rate", rate, repeats=1) for rate in (100, 10_000, 100_000)]
    whole = runs[0]["removed_volume"] + runs[0]["remaining_volume"]
    bench.check("Volume lost or gained", abs(whole / runs[0]["workpiece_volume"] - 1), at_most=1e-9)
    spread = np.ptp([run["removed_volume"] for run in runs])
    bench.check("Range of removed volume, 0.1 to 100 kHz", spread, at_most=0)


@race()
def search(bench: Bench) -> None:
    """At the paper's highest speed and depth, where all pairs have the fewest samples to search."""
    command = ("scratch", "--tetrahedra", 100_000, "--speed", 1454, "--depth", 11.25)
    ours = bench.manyway(*command)
    plain = bench.manyway(*command, "--search", "all-pairs", repeats=1)
    bench.compare(
        f"{ours['tetrahedra']:,.0f} tetrahedra, against all pairs", ours, plain, speedup=100
    )
    assert ours.folder and plain.folder
    files = ours.folder.glob("*.csv")
    n_unlike = sum(path.read_bytes() != (plain.folder / path.name).read_bytes() for path in files)
    bench.check("  tables that differ", n_unlike, at_most=0)


@race()
def design(bench: Bench) -> None:
    table = papers_design(bench, "50|80|110|130")
    whole = bench.manyway("scratch", table, "--tetrahedra", 100_000, repeats=1)
    bench.note("92 runs of 100,000 tetrahedra", whole)


@race()
def large(bench: Bench) -> None:
    bench.note("1,000,000 tetrahedra", bench.manyway("scratch", "--tetrahedra", 10**6, repeats=1))
    bench.two_threads("8 replicates", "scratch", "--replicates", 8)


def trend(runs: pd.DataFrame, force: str, at: pd.DataFrame) -> pd.Series:
    """A power law through the runs, which averages over their grains."""
    own, wanted = (np.log(table[FACTORS]).assign(one=1) for table in (runs, at))
    slopes = np.linalg.lstsq(own, np.log(runs[force]), rcond=None)[0]
    return np.exp(wanted @ slopes) * (runs[force] / np.exp(own @ slopes)).mean()


@race()
def calibration(bench: Bench) -> None:
    """The paper's design on short, coarse rings. The truth is eight further replicates."""
    table = papers_design(bench, "5|8|11|13")
    simulate = ("scratch", table, "--spacing", 0.4)
    known = (*simulate, "--impact-time", 0.5, "--break-out", 20, "--wear-rate", 0.02)
    measured = folder_of(bench, *known, "--seed", 2) / "runs.csv"
    more = folder_of(bench, *known, "--seed", 3, "--replicates", 8)
    fit = bench.manyway(*simulate, "--measured", measured, "--replicates", 4, repeats=1)
    assert fit.folder
    bench.note("Calibration on 92 runs", fit)
    sample, truth, found = map(pd.read_csv, (measured, more / "runs.csv", fit.folder / "runs.csv"))
    for force in FORCES:
        for name, runs in (("calibrated", found), ("measured", sample)):
            errors = trend(runs, force, sample) / trend(truth, force, sample) - 1
            bench.check(f"  {force}, {name}: RMS relative error", np.sqrt(np.mean(errors**2)))
        bench.check(f"  {force}: p of the joint test", fit[f"{force}_p_value"], at_least=0.05)
    for name, value in (("impact_time", 0.5), ("break_out", 20), ("wear_rate", 0.02)):
        bench.check(f"  {name}, found and true", fit[name], value)
