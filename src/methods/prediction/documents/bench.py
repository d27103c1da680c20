"""From text to model against scikit-learn, and folders of growing size."""

import json
from dataclasses import replace
from pathlib import Path

from bench import Bench, Conda, Measured, race
from src.methods.prediction.documents.releases import (
    ENGLISH,
    JAPANESE,
    releases,
    write_pages,
    write_table,
)

PEER = Path(__file__).parent / "peer.py"
SKLEARN = Conda("scikit-learn")
TARGET = "--target", "collaboration"


def write_english(path: Path, count: int) -> None:
    write_table(path, releases(ENGLISH, count, n_fillers=20), count)


def write_crawl(folder: Path, count: int) -> None:
    write_pages(folder, releases(JAPANESE, count, n_fillers=10), 2000, 50)


@race(SKLEARN)
def text_to_model(bench: Bench) -> None:
    news = bench.data("documents/wikinews_ja.csv")
    ours = bench.manyway("documents", news, "--target", "label", "--cost", 1)
    peer = bench.peer(SKLEARN, PEER, news, "label", "char")
    bench.compare("wikinews_ja", ours, peer, speedup=2)
    table = bench.generated("english.csv", write_english, 20_000)
    ours = bench.manyway("documents", table, *TARGET, "--cost", 1)
    peer = bench.peer(SKLEARN, PEER, table, "collaboration", "word", repeats=2)
    bench.compare("20,000 English releases", ours, peer, speedup=2)


@race()
def defaults(bench: Bench) -> None:
    news = bench.data("documents/wikinews_ja.csv")
    fit = bench.manyway("documents", news, "--target", "label", "--where", "split=train")
    test = bench.manyway("predict", fit.folder, news, "--where", "split=test")
    bench.note("wikinews_ja, with C chosen", fit)
    bench.check("test rows right", round(172 * test["accuracy"]), at_least=163)
    table = bench.generated("english.csv", write_english, 20_000)
    bench.two_threads("20,000 English releases", "documents", table, *TARGET)


@race()
def grid(bench: Bench) -> None:
    news = bench.data("documents/wikinews_ja.csv")
    options = "--target", "label", "--where", "split=train", "--grid"
    bench.note("the paper's grid", bench.manyway("documents", news, *options, repeats=1))


def rank_pages(bench: Bench, count: int, threads: int) -> Measured:
    """With the time to read and to save."""
    folder = bench.generated("pages", write_crawl, count)
    ours = bench.manyway("documents", folder, *TARGET, "--cost", 1, threads=threads, repeats=1)
    summary = json.loads(Path(f"{ours.folder}/summary.json").read_text())
    return replace(ours, seconds=sum(summary["seconds"].values()))


@race()
def pages(bench: Bench) -> None:
    few, many = (rank_pages(bench, count, 1) for count in (10_000, 100_000))
    bench.note("10,000 pages", few)
    bench.note("100,000 pages", many)
    bench.check("time for ten times the pages", many.seconds / few.seconds, at_most=12)
    bench.compare("2 threads against 1", rank_pages(bench, 100_000, 2), many, speedup=1.6)
