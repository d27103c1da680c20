"""Triadic scaling of 100 planted objects."""

from pathlib import Path

import numpy as np
from scipy.spatial import procrustes

from bench import Bench, race
from src.methods.scaling.stress.reference import triadic_distances

POINTS = np.random.default_rng(1).normal(size=(100, 2))
UNLIKE = ("--proximity", "dissimilarity")


def write_cube(path: Path, slide: float) -> None:
    cube = triadic_distances(POINTS, np.array([slide, 0]), np.array([0, slide]))
    np.save(path, cube * np.exp(0.2 * np.random.default_rng(2).normal(size=cube.shape)))


@race()
def planted(bench: Bench) -> None:
    for slide, treatment in (0.0, "average"), (0.5, "slide"):
        cube = bench.generated("cube.npy", write_cube, slide)
        ours = bench.manyway("triadic", cube, *UNLIKE, "--asymmetry", treatment, repeats=1)
        bench.note(f"100 objects, 20% noise, {treatment}", ours)
        found = ours.table("components-1")[["dim1", "dim2"]]
        bench.check("Procrustes error", procrustes(POINTS, found)[2], at_most=0.01)


@race()
def threads(bench: Bench) -> None:
    cube = bench.generated("cube.npy", write_cube, 0.0)
    bench.two_threads("100 objects", "triadic", cube, *UNLIKE, "--symmetrise")
