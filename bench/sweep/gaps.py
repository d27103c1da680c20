"""Sets the sweep's figures beside their targets."""

from collections.abc import Iterator
from dataclasses import dataclass

from bench.races import TWO_THREAD_SPEEDUP
from bench.sweep.timing import Figures

# Room for a logarithmic factor, and for data that outgrow a cache.
GROWTH_ALLOWANCE = 1.5
# A shorter fit is not a large one, whatever its input.
LEAST_LARGE_SECONDS = 0.2
REPORT_MB, OPENING_SECONDS, CLICK_SECONDS = 10, 3, 0.5


@dataclass(frozen=True)
class Gap:
    factor: float  # by which the target is missed; at most 1 if it is met
    topic: str
    figure: str


def work_of(run: Figures) -> float:
    return float(run["read"] + run["fit"] + run["write"])


def growth_of(case: Figures) -> float:
    return work_of(case["large"]) / work_of(case["usual"])


def gain_of(case: Figures) -> float | None:
    is_large = "two_threads" in case and case["large"]["fit"] >= LEAST_LARGE_SECONDS
    return case["large"]["fit"] / case["two_threads"]["fit"] if is_large else None


def gaps_of_case(case: Figures) -> Iterator[Gap]:
    if "error" in case:
        yield Gap(float("inf"), "error", case["error"])
        return
    growth = growth_of(case)
    allowed = GROWTH_ALLOWANCE * 10 ** case["power"]
    yield Gap(growth / allowed, "growth", f"{growth:.1f}x for 10x the data")
    size = case["large"]["report_mb"]
    yield Gap(size / REPORT_MB, "report", f"{size:.1f} MB")
    if gain := gain_of(case):
        yield Gap(TWO_THREAD_SPEEDUP / gain, "threads", f"{gain:.2f}x from a second thread")
    if page := case.get("page"):
        yield Gap(page["opening"] / OPENING_SECONDS, "report", f"opens in {page['opening']:.1f} s")
        yield Gap(page["click"] / CLICK_SECONDS, "report", f"a click takes {page['click']:.2f} s")
    for front, timings in case.get("fronts", {}).items():
        for size, (call, fit) in timings.items():
            # Converting a frame is a front's way of reading it.
            allowed = max(0.002, 0.05 * fit) + case[size]["read"]
            yield Gap((call - fit) / allowed, front, f"adds {1000 * (call - fit):.1f} ms ({size})")


def gaps_of_method(record: Figures) -> Iterator[tuple[Gap, str]]:
    for case in record["cases"]:
        if small := case.get("small"):
            factor = small["wait"] / record["small_wait_allowed"]
            yield Gap(factor, "small wait", f"{1000 * small['wait']:.0f} ms"), case["name"]
        for gap in gaps_of_case(case):
            yield gap, case["name"]
    for race in record.get("races", []):
        yield Gap(race["target"] / race["ratio"], "peer", f"{race['ratio']:.2f}x"), race["case"]
