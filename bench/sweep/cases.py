"""What to time: the lines of a method's sweep.txt, and variants that its descriptor calls for."""

import shlex
from dataclasses import dataclass, replace

from bench.process import ROOT
from tools.generate.descriptors import Method

SCALES = {"small": 0.03, "usual": 1.0, "large": 10.0}
# Sizes whose square or cube is the number of values.
ROOTS = {"objects": 2, "side": 3}
LEAST_SIZES = {"objects": 8, "side": 5}


@dataclass(frozen=True)
class Case:
    kind: str  # of inputs.py
    sizes: dict[str, float]  # for the usual input; the first one grows
    words: list[str]
    power: float = 1  # time must grow with this power of the number of values
    least: float = 0  # the growing size of the small input, if it has to be larger than usual
    predicts: bool = False

    @property
    def name(self) -> str:
        sizes = [f"{key}={value:g}" for key, value in self.sizes.items()]
        return " ".join([self.kind, *sizes, *self.words, *(["predict"] * self.predicts)])

    def sizes_at(self, scale: float) -> dict[str, float]:
        key, usual = next(iter(self.sizes.items()))
        grown = round(usual * scale ** (1 / ROOTS.get(key, 1)))
        return {**self.sizes, key: max(grown, self.least or min(usual, LEAST_SIZES.get(key, 40)))}


def parse_case(line: str) -> Case:
    """`table rows=20000 levels=5 power=2 --k 8`."""
    kind, *words = shlex.split(line)
    sizes: dict[str, float] = {}
    while words and not words[0].startswith("--"):
        key, value = words.pop(0).split("=")
        sizes[key] = float(value) if "." in value else int(value)
    power, least = sizes.pop("power", 1), sizes.pop("least", 0)
    return Case(kind, sizes, words, power, least)


def variants(method: Method, base: Case) -> list[Case]:
    offered = {option.name: option for option in method.options}
    found = []
    if method.handles_missing and base.kind not in ("graph", "sparse", "texts"):
        found.append(replace(base, sizes={**base.sizes, "missing": 0.1}))
    if "weights" in offered:
        weighted: dict[str, float] = {**base.sizes, "weights": 1}
        found.append(replace(base, sizes=weighted, words=[*base.words, "--weights", "w"]))
    for name in offered.keys() & {"bootstrap", "cv"}:
        found.append(replace(base, words=[*base.words, f"--{name}", "10"]))
    for at, word in enumerate(base.words):
        if word in ("--rank", "--k", "--dims") and offered[word[2:]].kind == "sizes":
            ranged = [*base.words[: at + 1], f"1:{base.words[at + 1]}", *base.words[at + 2 :]]
            found += [replace(base, words=ranged)] if base.words[at + 1].isdigit() else []
    if method.predict_options is not None:
        found.append(replace(base, power=1, predicts=True))
    return sorted(found, key=lambda case: case.name)


def list_cases(method: Method) -> list[Case]:
    """The first line is the plain use, from which the variants are made."""
    (path,) = ROOT.glob(f"src/methods/*/{method.name.replace('-', '_')}/sweep.txt")
    lines = [line for line in path.read_text().splitlines() if line and not line.startswith("#")]
    base, *others = map(parse_case, lines)
    return [base, *variants(method, base), *others]
