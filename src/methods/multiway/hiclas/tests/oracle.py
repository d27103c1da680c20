"""The hierarchical classes models in plain NumPy: reconstruction, quasi-orders and brute force."""

import itertools

import numpy as np


def reconstruct(components, core, operator="max"):
    fitted = np.zeros([len(matrix) for matrix in components])
    for bundles in map(tuple, np.argwhere(core)):
        block = core[bundles]
        for matrix, bundle in zip(components, bundles, strict=True):
            block = np.multiply.outer(block, matrix[:, bundle])
        fitted = np.maximum(fitted, block) if operator == "max" else fitted + block
    return fitted


def components_of(result, mode):
    return result.table(f"components-{mode + 1}").iloc[:, 1:].to_numpy()


def model_of(result, shape):
    """The component matrices and core of an array's result, with at most one unreduced mode."""
    components = [
        components_of(result, n)
        if (result.folder / f"components-{n + 1}.csv").exists()
        else np.eye(extent, dtype=int)
        for n, extent in enumerate(shape)
    ]
    cells = result.table("core").to_numpy()
    core = np.zeros([matrix.shape[1] for matrix in components])
    core[tuple(cells[:, : len(shape)].astype(int).T - 1)] = cells[:, len(shape)]
    return components, core


def fitted_by(result, shape):
    components, core = model_of(result, shape)
    if not result.statistics["model"].startswith("conjunctive"):
        return reconstruct(components, core, result.summary["options"]["operator"])
    first = 0 if (result.folder / "components-1.csv").exists() else 1
    components[first] = 1 - components[first]
    return 1 - reconstruct(components, core)


def quasi_order(array, mode=0):
    rows = np.moveaxis(array, mode, 0).reshape(array.shape[mode], -1)
    return (rows[:, None] <= rows[None, :]).all(axis=2)


def stated_order(result, mode):
    """The quasi-order that follows from the classes and the implications."""
    classes = result.table(f"elements-{mode + 1}")["class"].to_numpy() - 1
    name = result.table("classes")["mode"].unique()[mode]
    relations = result.table("implications").query("mode == @name", local_dict={"name": name})
    order = np.eye(classes.max() + 1, dtype=bool)
    order[relations.if_class.astype(int) - 1, relations.then_class.astype(int) - 1] = True
    return np.linalg.matrix_power(order, len(order))[np.ix_(classes, classes)]


def all_arrays(shape, values=(0, 1)):
    return np.array(list(itertools.product(values, repeat=int(np.prod(shape))))).reshape(-1, *shape)


def identity_core(rank, n_modes):
    core = np.zeros((1,) + (rank,) * n_modes)
    core[(0,) + (np.arange(rank),) * n_modes] = 1
    return core


def least_loss(cells, cores, power=1, operator="max", allowed=None):
    """Tries every core and component matrix; `allowed` maps a mode to a test of its matrix."""
    allowed = allowed or {}
    combine = np.max if operator == "max" else np.sum
    choices = [
        np.array([m for m in all_arrays((extent, rank)) if n not in allowed or allowed[n](m)])
        if n > 0 or n in allowed
        else None
        for n, (extent, rank) in enumerate(zip(cells.shape, cores.shape[1:], strict=True))
    ]
    patterns = all_arrays(cores.shape[1:2])
    least = np.inf
    for core in cores:
        # Axes: the choice of all later modes, the first mode's pattern, then the later modes.
        fitted = combine(np.einsum("ap,p...->pa...", patterns, core), axis=0)[None]
        for matrices in choices[1:]:
            fitted = combine(np.einsum("mjq,caq...->qcma...j", matrices, fitted), axis=0)
            fitted = fitted.reshape(-1, *fitted.shape[2:])
        errors = np.abs(fitted[:, :, None] - cells) ** power
        losses = np.nansum(errors.reshape(*errors.shape[:3], -1), axis=3)
        if choices[0] is None:
            totals = losses.min(axis=1).sum(axis=1)
        else:
            picks = choices[0] @ 2 ** np.arange(patterns.shape[1])[::-1]
            totals = losses[:, picks, np.arange(len(cells))].sum(axis=2)
        least = min(least, totals.min())
    return least
