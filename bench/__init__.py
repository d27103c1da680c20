"""Races manyway against its peers. docs/performance.md says how to run and write a race."""

from bench.peers import NUMPY, Conda, Debian
from bench.process import ROOT, Measured, SkipError
from bench.races import Bench, race

__all__ = ["NUMPY", "ROOT", "Bench", "Conda", "Debian", "Measured", "SkipError", "race"]
