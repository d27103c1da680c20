"""Smallest space analysis of a real survey."""

from bench import Bench, race

SURVEY = ("ssa", "examples/spi_survey.csv", "--item-info", "examples/spi_items.csv")


@race()
def survey(bench: Bench) -> None:
    bench.note("3,946 x 135, Pearson", bench.manyway(*SURVEY))
    bench.note("the same, monotonicity", bench.manyway(*SURVEY, "--coefficient", "monotonicity"))
    bench.two_threads("the same, 18 groups", *SURVEY, "--group", "group")
