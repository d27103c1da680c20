"""Reading component models back from their tables."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from tests.support import numbers


def factors_of(result, n_modes=3):
    return [numbers(result, f"components-{mode}") for mode in range(1, n_modes + 1)]


def fit_of(array, model):
    return 1 - np.nansum((array - model) ** 2) / np.nansum(array**2)


def unit(columns):
    return columns / np.linalg.norm(columns, axis=0)


def worst_congruence(found, truth):
    pairs = zip(found, truth, strict=True)
    congruences = np.abs(np.prod([unit(a).T @ unit(b) for a, b in pairs], axis=0))
    return congruences[linear_sum_assignment(-congruences)].min()


def unfold(array, mode):
    return np.moveaxis(array, mode, 0).reshape(array.shape[mode], -1)
