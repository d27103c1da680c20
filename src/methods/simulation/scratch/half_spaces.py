"""Our intersection volumes beside those of Qhull's half-space intersection, through SciPy."""

import ctypes
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.spatial import ConvexHull, HalfspaceIntersection

Corners = NDArray[np.float64]
LIBRARY = Path(__file__).resolve().parents[4] / "build/libmanyway.so"


def qhull_volume(moving: Corners, stroke: float, fixed: Corners) -> float:
    swept = np.vstack([moving, moving + np.array([stroke, 0, 0])])
    planes = np.unique(np.vstack([ConvexHull(s).equations for s in (swept, fixed)]), axis=0)
    with_radius = np.column_stack([planes[:, :3], np.ones(len(planes))])
    ball = linprog([0, 0, 0, -1], with_radius, -planes[:, 3], bounds=(None, None)).x
    if ball[3] < 1e-7:
        return 0.0
    return float(ConvexHull(HalfspaceIntersection(planes, ball[:3]).intersections).volume)


def draw(rng: np.random.Generator, on_lattice: bool) -> Corners:
    """On a small lattice, most pairs share corners, edges or planes."""
    while True:
        corners = rng.integers(3, size=(4, 3)) / 2 if on_lattice else rng.random((4, 3))
        if abs(np.linalg.det(corners[1:] - corners[0])) > 0.01:
            return corners


def both_volumes(n_pairs: int) -> NDArray[np.float64]:
    """A row for each pair: at rest or swept, at random or on a lattice that may be turned."""
    ours = ctypes.CDLL(str(LIBRARY)).mw_swept_intersection
    ours.restype = ctypes.c_double
    rng = np.random.default_rng(1)
    volumes = []
    for number in range(n_pairs):
        moving, fixed = (draw(rng, number % 3 > 0) for _ in range(2))
        if number % 5 == 0:
            fixed[:3] = moving[:3]
            fixed[3] = moving[3] if number % 2 else 2 * moving[0] - moving[3]
        if number % 3 == 2:
            rotation = np.linalg.qr(rng.normal(size=(3, 3)))[0]
            moving, fixed = moving @ rotation, fixed @ rotation
        stroke = 0.5 * (number % 4 == 3)
        volume = ours(moving.ctypes, ctypes.c_double(stroke), fixed.ctypes)
        volumes.append((volume, qhull_volume(moving, stroke, fixed)))
    return np.array(volumes)
