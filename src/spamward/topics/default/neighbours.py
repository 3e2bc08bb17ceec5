"""A graph that links each text to those most like it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csr_array as Matrix

from spamward.engine.tokens import Indexes

Dense = NDArray[np.floating]
_VIEWS = (20, 50, 100)  # dimensions: few see the broad subject, and many see the wording
_GROUP = 3000  # the most texts that are compared pair by pair
_STEPS = 12


def link(rows: Matrix, count: int, random: np.random.Generator) -> Matrix:
    """Link each row to `count` others in each view, scaled so that spreading converges."""
    size = rows.shape[0]
    points = _project(rows, min(_VIEWS[-1], max(size // 4, 8)), random)
    graph = Matrix((size, size), dtype=np.float32)
    for dimensions in _VIEWS:
        view = points[:, :dimensions]
        view = view / np.maximum(np.linalg.norm(view, axis=1, keepdims=True), 1e-9)
        for group in _groups(view, np.arange(size), random):
            graph += _nearest(view, group, min(count, max(size // 12, 2), len(group) - 1))
    graph += graph.T
    scale = sparse.diags_array(1 / np.sqrt(graph.sum(axis=1) + 1e-6))
    return Matrix(scale @ graph @ scale)


def spread(graph: Matrix, values: Dense, reach: float) -> Dense:
    """Mix each text's values with its neighbours', theirs with theirs, and so on."""
    mixed = values
    for _ in range(_STEPS):
        mixed = reach * (graph @ mixed) + (1 - reach) * values
    return mixed


def _project(rows: Matrix, dimensions: int, random: np.random.Generator) -> Dense:
    """Latent semantic analysis, by the randomised SVD of Halko, Martinsson and Tropp."""
    basis = rows @ random.standard_normal((rows.shape[1], dimensions + 20), np.float32)
    for _ in range(4):
        basis = rows @ (rows.T @ np.linalg.qr(basis)[0])
    basis = np.linalg.qr(basis)[0]
    terms = rows.T @ basis
    squares, turn = np.linalg.eigh(terms.T @ terms)
    points: Dense = (basis @ turn * np.sqrt(np.maximum(squares, 0)))[:, ::-1][:, :dimensions]
    return points


def _groups(points: Dense, members: Indexes, random: np.random.Generator) -> Iterator[Indexes]:
    """Halve a large pile where it is widest, so that the work grows in step with its size."""
    if len(members) <= _GROUP:
        yield members
        return
    centred = points[members] - points[members].mean(axis=0)
    across = random.standard_normal(len(centred[0])).astype(np.float32)
    for _ in range(2):
        across = centred.T @ (centred @ across) / len(members)
    for half in np.array_split(members[np.argsort(centred @ across)], 2):
        yield from _groups(points, half, random)


def _nearest(points: Dense, group: Indexes, count: int) -> Matrix:
    likeness = points[group] @ points[group].T
    np.fill_diagonal(likeness, -1)
    picks = np.argpartition(likeness, -count, axis=1)[:, len(group) - count :]
    values = np.maximum(np.take_along_axis(likeness, picks, axis=1), 0)
    ends = np.repeat(group, count), group[picks].ravel()
    return Matrix((values.ravel(), ends), shape=(len(points), len(points)))
