"""Arrays of known structure, for tests and races. Run it to remake examples/fluorescence.csv."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import numpy as np

Array = np.ndarray


def outer_sum(factors: Sequence[Array]) -> Array:
    """The array of a PARAFAC model."""
    rank = factors[0].shape[1]
    rest = reduce(lambda a, b: (a[:, None] * b).reshape(-1, rank), factors[1:])
    return (factors[0] @ rest.T).reshape([len(factor) for factor in factors])


def multiply_modes(core: Array, factors: Sequence[Array]) -> Array:
    """The array of a Tucker model."""
    return reduce(lambda array, factor: np.tensordot(array, factor, (0, 1)), factors, core)


def spoil(signal: Array, noise: float, missing: float, random: np.random.Generator) -> Array:
    """Adds noise with that share of the signal's norm, and drops that share of the cells."""
    error = random.normal(size=signal.shape)
    array = signal + error * (noise * np.linalg.norm(signal) / np.linalg.norm(error))
    array[random.random(signal.shape) < missing] = np.nan
    return np.ascontiguousarray(array)


def parafac_array(
    shape: Sequence[int],
    rank: int,
    *,
    noise: float = 0.1,
    missing: float = 0,
    congruence: float = 0,
    nonnegative: bool = False,
    seed: int = 1,
) -> tuple[Array, list[Array]]:
    """An array and its factors, whose columns have that congruence if it is not 0."""
    random = np.random.default_rng(seed)
    factors = [random.normal(size=(extent, rank)) for extent in shape]
    if congruence:
        mixing = np.linalg.cholesky(congruence + (1 - congruence) * np.eye(rank)).T
        factors = [np.linalg.qr(factor)[0] @ mixing for factor in factors]
    if nonnegative:
        factors = [np.maximum(factor + 0.5, 0) for factor in factors]
    return spoil(outer_sum(factors), noise, missing, random), factors


def tucker_array(
    shape: Sequence[int],
    ranks: Sequence[int],
    *,
    noise: float = 0.1,
    missing: float = 0,
    seed: int = 1,
) -> tuple[Array, Array]:
    """An array and its signal."""
    random = np.random.default_rng(seed)
    factors = [np.linalg.qr(random.normal(size=size))[0] for size in zip(shape, ranks, strict=True)]
    signal = multiply_modes(random.normal(size=ranks), factors)
    return spoil(signal, noise, missing, random), signal


def write_long(path: Path, array: Array, modes: dict[str, Sequence[object]]) -> Path:
    """`modes` gives each mode's name and labels."""
    lines = [",".join([*modes, "value"])]
    for cell, value in np.ndenumerate(array):
        labels = [str(levels[i]) for levels, i in zip(modes.values(), cell, strict=True)]
        lines.append(",".join([*labels, "" if np.isnan(value) else repr(float(value))]))
    path.write_text("\n".join(lines) + "\n")
    return path


def fluorescence() -> tuple[Array, list[Array], dict[str, Sequence[object]]]:
    """Mixtures of three fluorophores, with noise and scatter; their factors; and the labels."""
    random = np.random.default_rng(1)
    emission, excitation = np.arange(280, 461, 6), np.arange(240, 321, 8)

    def peaks(nm: Array, centres: Sequence[float], widths: Sequence[float]) -> Array:
        return np.exp(-0.5 * ((nm[:, None] - np.array(centres)) / np.array(widths)) ** 2)

    factors = [
        random.uniform(10, 100, (10, 3)),
        peaks(emission, (315, 355, 400), (16, 24, 28)),
        peaks(excitation, (258, 278, 300), (12, 15, 17)),
    ]
    raman = 1 / (1 / excitation - 3400e-7)
    scatter = 300 * peaks(emission, list(excitation), [3]) + 20 * peaks(emission, list(raman), [3])
    array = outer_sum(factors) + scatter + random.normal(0, 0.5, (10, *scatter.shape))
    samples = [f"s{number:02}" for number in range(1, 11)]
    labels = {"sample": samples, "emission": emission.tolist(), "excitation": excitation.tolist()}
    return array.round(1), factors, dict(labels)


if __name__ == "__main__":
    values, _, mode_labels = fluorescence()
    write_long(Path("examples/fluorescence.csv"), values, mode_labels)
