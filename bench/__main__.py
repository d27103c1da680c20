"""Runs the races that the bench.py files under src/ declare."""

import argparse
import importlib
import sys
import tempfile
import traceback
from collections import Counter
from functools import partial
from pathlib import Path

from bench.process import BUILD, ROOT, SkipError
from bench.races import Bench, Race
from bench.scoreboard import HEADER
from bench.sweep.sweep import PARTS, sweep


def hyphenated(name: str) -> str:
    return name.replace("_", "-")


def find_races(wanted: list[str]) -> dict[str, Race]:
    """The races named METHOD or METHOD:RACE in `wanted`, or all if it is empty."""
    files = {hyphenated(path.parent.name): path for path in ROOT.glob("src/**/bench.py")}
    races: dict[str, Race] = {}
    for name in wanted or sorted(files):
        method, _, only = hyphenated(name).partition(":")
        if method not in files:
            sys.exit(f"{method} has no races. Choose from {', '.join(sorted(files))}.")
        module = ".".join(files[method].relative_to(ROOT).with_suffix("").parts)
        members = vars(importlib.import_module(module)).items()
        own = {hyphenated(key): value for key, value in members if isinstance(value, Race)}
        if only and only not in own:
            sys.exit(f"{method} has no race {only}. Choose from {', '.join(own)}.")
        races |= {f"{method}:{key}": own[key] for key in ([only] if only else own)}
    return races


def run_race(race: Race, repeats: int) -> tuple[Counter[str], list[dict[str, object]]]:
    """Its tally, and its ratios to peers. A race that fails or is skipped stops no other."""
    tally: Counter[str] = Counter()
    (BUILD / "bench").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=BUILD / "bench") as scratch:
        bench = Bench(Path(scratch), repeats)
        try:
            for peer in race.peers:
                peer.require()
            race.run(bench)
        except SkipError as reason:
            print(f"  skipped: {reason}")
            tally["skipped"] += 1
        except Exception:
            traceback.print_exc()
            tally["failed"] += 1
    return tally + Counter(met=bench.met, missed=bench.missed), bench.ratios


def race_peers(method: str, repeats: int) -> list[dict[str, object]]:
    """The ratios of all of a method's races against peers."""
    has_races = any(ROOT.glob(f"src/methods/*/{method.replace('-', '_')}/bench.py"))
    races = [race for race in find_races([method]).values() if race.peers] if has_races else []
    return [ratio for race in races for ratio in run_race(race, repeats)[1]]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="METHOD[:RACE]", help="all by default")
    parser.add_argument("--list", action="store_true", help="name the races and their peers")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the best of (3)")
    parser.add_argument("--sweep", action="store_true", help="time every method and option")
    parser.add_argument("--skip", nargs="+", default=[], choices=PARTS, help="parts of the sweep")
    parser.add_argument("--seed", type=int, default=1, help="of the sweep's inputs")
    options = parser.parse_args()
    if options.sweep:
        parts = [part for part in PARTS if part not in options.skip]
        sweep(options.names, options.seed, parts, partial(race_peers, repeats=options.repeats))
        return 0
    races = find_races(options.names)
    if options.list:
        for name, race in races.items():
            print(name, *(package for peer in race.peers for package in peer.packages))
        return 0
    print(HEADER)
    tally: Counter[str] = Counter()
    for name, race in races.items():
        print(name, flush=True)
        tally += run_race(race, options.repeats)[0]
    print(
        f"Targets: {tally['met']} met, {tally['missed']} missed. "
        f"Races: {tally['skipped']} skipped, {tally['failed']} failed."
    )
    return 1 if tally["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
