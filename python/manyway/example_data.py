"""The sample data that come with the package."""

from pathlib import Path


def example(name: str) -> Path:
    """The path of a sample file, such as "iris.csv". "SOURCES.md" lists and credits them all."""
    return Path(__file__).with_name("examples") / name
