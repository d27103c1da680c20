"""Prints figures beside their targets, and counts the targets met and missed."""

import math

from bench.process import Measured

ROW = "  {:<46} {:>19} {:>19} {:>8}  {:<20} {}"
HEADER = ROW.format("", "manyway", "peer", "ratio", "target", "").rstrip()


def number(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 1e6 else f"{value:.7g}"


def time_and_memory(run: Measured) -> str:
    return f"{run.seconds:.4g} s {run.peak_bytes / 1e6:5.0f} MB"


def bounds_in_words(at_least: float, at_most: float, unit: str) -> str:
    low, high = number(at_least) + unit, number(at_most) + unit
    if at_least == at_most:
        return f"= {low}"
    if math.isinf(at_most):
        return f">= {low}"
    return f"<= {high}" if math.isinf(at_least) else f"{low} to {high}"


class Scoreboard:
    def __init__(self) -> None:
        self.met = 0
        self.missed = 0
        self.ratios: list[dict[str, object]] = []

    def compare(
        self, case: str, ours: Measured, peer: Measured, *, speedup: float = -math.inf
    ) -> None:
        """Both times and peaks of memory. The target is to be `speedup` times as fast."""
        ratio = peer.seconds / ours.seconds
        if speedup > 0 and peer.folder is None:
            self.ratios.append({"case": case, "ratio": ratio, "target": speedup})
        verdict = self.judge(ratio, speedup, math.inf, "x")
        self.show(case, time_and_memory(ours), time_and_memory(peer), f"{ratio:.2f}x", *verdict)

    def check(
        self,
        case: str,
        ours: float,
        peer: float | None = None,
        *,
        at_least: float = -math.inf,
        at_most: float = math.inf,
    ) -> None:
        """Any figure of ours, beside the peer's if it has one. Without bounds it is only shown."""
        verdict = self.judge(ours, at_least, at_most, "")
        self.show(case, number(ours), "" if peer is None else number(peer), "", *verdict)

    def note(self, case: str, ours: Measured) -> None:
        """Our time and peak memory, with no target."""
        self.show(case, time_and_memory(ours), "", "", "", "")

    def judge(self, value: float, at_least: float, at_most: float, unit: str) -> tuple[str, str]:
        if at_least == -math.inf and at_most == math.inf:
            return "", ""
        is_met = bool(at_least <= value <= at_most)
        self.met += is_met
        self.missed += not is_met
        return bounds_in_words(at_least, at_most, unit), "met" if is_met else "MISSED"

    @staticmethod
    def show(*cells: str) -> None:
        print(ROW.format(*cells).rstrip(), flush=True)
