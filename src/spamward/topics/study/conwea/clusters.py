"""Decide how many senses a word has, from the vectors of its occurrences."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans

Floats = NDArray[np.float32]

_RESTARTS = 3


def _unit(vectors: NDArray[Any]) -> Floats:
    floats = vectors.astype(np.float32)
    unit: Floats = floats / np.maximum(np.linalg.norm(floats, axis=1, keepdims=True), 1e-12)
    return unit


def _pair_cosines(vectors: NDArray[Any]) -> Floats:
    unit = _unit(vectors)
    cosines: Floats = (unit @ unit.T)[np.triu_indices(len(unit), 1)]
    return cosines


def threshold(seeds: Iterable[NDArray[Any]]) -> float:
    """Tau, the cosine within one sense: the median over seeds of their occurrences' median.

    If no seed occurs twice it is -1, at which no word is split.
    """
    medians = [np.median(_pair_cosines(vectors)) for vectors in seeds if len(vectors) > 1]
    return float(np.median(medians)) if medians else -1.0


def centres(vectors: NDArray[Any], tau: float, most: int, random: np.random.Generator) -> Floats:
    """The centres of k-means for the last K before two of them have a cosine of tau or more."""
    points = vectors.astype(np.float64)  # in float32, SciPy's k-means can go round for ever
    found = points.mean(axis=0, keepdims=True)
    for count in range(2, min(most, len(points)) + 1):
        finer, _ = kmeans(points, count, iter=_RESTARTS, check_finite=False, rng=random)
        if len(finer) < count or _pair_cosines(finer).max() >= tau:
            break
        found = finer
    single: Floats = found.astype(np.float32)
    return single


def nearest(vectors: NDArray[Any], senses: Floats) -> list[int]:
    return list((_unit(vectors) @ _unit(senses).T).argmax(axis=1).tolist())
