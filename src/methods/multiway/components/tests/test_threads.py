"""Inputs that are large enough for the methods' loops to have several blocks."""

import numpy as np
import pytest

from src.methods.multiway.components.planted import parafac_array
from tests.support import save

CASES = [
    ("parafac --rank 2 --center 1 --split-half", (2500, 12, 20), 0.1),
    ("parafac --rank 2 --nonnegative all", (4, 9000, 5), 0.1),
    ("tucker --rank 2", (5, 4, 20000), 0),
    ("parafac2 --rank 2 --starts 1 --iterations 20", (8, 500, 20), 0.25),
    ("hidden-parafac2 --rank 2 --k 2 --estimator wals --iterations 20", (1000, 3, 4), 0),
    ("tsom --epochs 5", (200, 1000), 0),
    ("tsom --epochs 5", (300, 120), 0.1),
]


@pytest.mark.parametrize(("command", "shape", "missing"), CASES)
def test_any_number_of_threads_gives_the_same_bits(manyway, tmp_path, command, shape, missing):
    method, *options = command.split()
    path = save(tmp_path, np.abs(parafac_array(shape, 2, missing=missing)[0]))
    one, three = (manyway(method, path, *options, "--no-report", "--threads", n) for n in (1, 3))
    assert one.statistics == three.statistics
