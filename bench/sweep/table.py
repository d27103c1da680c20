"""The sweep's figures as the table of docs/performance.md: a row for each method."""

from collections import defaultdict

from bench.sweep.gaps import Gap, gain_of, gaps_of_method, growth_of
from bench.sweep.timing import Figures
from tools.generate.reference import table

HEADINGS = (
    "Method, and its usual input",
    "Cases",
    "Wait: small, usual, large (s)",
    "Peak (MB)",
    "Growth",
    "Two threads",
    "Against peers",
    "Python, R add (ms)",
    "Report (MB; s to open)",
    "Misses, in any case",
)


def describe_misses(record: Figures) -> str:
    """The worst of each topic, with how many there are."""
    missed: dict[str, list[Gap]] = defaultdict(list)
    for gap, _ in gaps_of_method(record):
        if gap.factor > 1:
            missed[gap.topic].append(gap)
    # An error's text holds the input's path, and so stays in the sweep's own output.
    n_failed = len(missed.pop("error", []))
    worst = [
        f"{topic} ({len(gaps)}): {max(gaps, key=lambda gap: gap.factor).figure}"
        for topic, gaps in missed.items()
    ]
    untimed = [f"{n_failed} case{'s' * (n_failed > 1)} not timed"] if n_failed else []
    return "; ".join(worst + untimed)


def describe_ratios(record: Figures) -> str:
    """The lowest and the highest."""
    ratios = sorted(race["ratio"] for race in record.get("races", []))
    ends = (
        f"{ratio:.1f}x" if ratio < 10 else f"{ratio:,.0f}x" for ratio in ratios[:1] + ratios[-1:]
    )
    return " to ".join(dict.fromkeys(ends))


def row_of(name: str, record: Figures) -> tuple[str, ...]:
    plain = record["cases"][0]
    lead = f"[`{name}`](methods/{name}.md): {plain['name'].partition(' --')[0]}"
    cells = [""] * 7
    if "error" not in plain:
        gain, page = gain_of(plain), plain.get("page")
        calls = [plain["fronts"][front]["usual"] for front in ("Python", "R") if "fronts" in plain]
        cells = [
            ", ".join(f"{plain[size]['wait']:.2f}" for size in ("small", "usual", "large")),
            f"{plain['large']['peak_mb']:.0f}",
            f"{growth_of(plain):.0f}x",
            f"{gain:.2f}x" if gain else "",
            describe_ratios(record),
            ", ".join(f"{1000 * (call - fit):.1f}" for call, fit in calls),
            f"{plain['large']['report_mb']:.1f}" + (f"; {page['opening']:.1f}" if page else ""),
        ]
    return (lead, str(len(record["cases"])), *cells, describe_misses(record))


def write_table(records: dict[str, Figures]) -> str:
    return table(HEADINGS, [row_of(name, record) for name, record in records.items()]) + "\n"
