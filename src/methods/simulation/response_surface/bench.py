from pathlib import Path

from bench import Bench, Debian, race
from src.methods.simulation.response_surface.planted import experiment

HERE = Path(__file__).parent
R = Debian("r-base-core")
LME4 = Debian("r-cran-lme4")


def write_experiment(path: Path, n_runs: int, n_factors: int, n_groups: int) -> None:
    experiment(n_runs, n_runs, n_factors, n_groups).to_csv(path, index=False)


def compete(bench: Bench, task: str, size: tuple[int, int, int], *options: str) -> None:
    table = bench.generated("experiment.csv", write_experiment, *size)
    ours = bench.manyway("response-surface", table, "--target", "y", *options)
    peer = bench.peer(R if task == "step" else LME4, HERE / "peer.R", table, task, repeats=1)
    bench.compare("{:,} runs, {} factors, {} groups".format(*size), ours, peer, speedup=10)
    kept = ours.table("coefficients").set_index("label")
    found = {f"{kind} {term}": kept[kind][term] for kind in kept.columns[:2] for term in kept.index}
    found |= {name: ours[name] for name in ("residual_sd", "group_sd") if name in ours.figures}
    theirs = {name: value for name, value in peer.figures.items() if name != "seconds"}
    bench.check("  terms that differ", len(found.keys() ^ theirs.keys()) // 2, at_most=0)
    gaps = [
        abs(found[name] - theirs[name]) / max(1, abs(theirs[name]))
        for name in found.keys() & theirs
    ]
    bench.check("  largest difference", max(gaps), at_most=1e-5)


@race(R)
def stepwise(bench: Bench) -> None:
    for n_runs, n_factors in ((20, 2), (92, 3), (500, 6), (20_000, 8)):
        compete(bench, "step", (n_runs, n_factors, 0))


@race(LME4)
def mixed(bench: Bench) -> None:
    for size in ((92, 3, 12), (1000, 5, 40), (50_000, 5, 2000)):
        compete(bench, "lmer", size, "--group", "group", "--select", "none")


@race(LME4)
def mixed_stepwise(bench: Bench) -> None:
    for size in ((92, 3, 12), (400, 4, 6)):
        compete(bench, "lmer-step", size, "--group", "group")


@race()
def large(bench: Bench) -> None:
    for n_runs in (100_000, 1_000_000):
        table = bench.generated("experiment.csv", write_experiment, n_runs, 8, 0)
        command = ("response-surface", table, "--target", "y")
        bench.note(f"{n_runs:,} runs, 8 factors", bench.manyway(*command))
    bench.two_threads("1,000,000 runs", *command)
