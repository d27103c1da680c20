"""Three-way data whose clusters each agree on a few variables at a few occasions."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def subspaces(n: int, n_variables: int, n_occasions: int, seed: int = 1) -> Floats:
    """Standard normal noise. Object i is in cluster i % 3, and cluster g has a deviation of 0.1
    on the g-th quarter of the variables, at the first, middle or last half of the occasions."""
    rng = np.random.default_rng(seed)
    cube = rng.normal(size=(n, n_variables, n_occasions))
    width, span = n_variables // 4, n_occasions // 2
    for g in range(3):
        block = cube[g::3, g * width : (g + 1) * width, g * span // 2 : g * span // 2 + span]
        block[:] = 0.1 * block + rng.uniform(-0.7, 0.7, size=block.shape[1:])
    return cube


def long_form(cube: Floats) -> pd.DataFrame:
    i, j, k = np.indices(cube.shape).reshape(3, -1) + 1
    return pd.DataFrame({"object": i, "variable": j, "occasion": k, "value": cube.ravel()})


def write_subspaces(path: Path, n: int, n_variables: int, n_occasions: int, seed: int) -> None:
    np.save(path, subspaces(n, n_variables, n_occasions, seed))
