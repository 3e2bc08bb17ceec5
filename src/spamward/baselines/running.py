"""Rows of token numbers through a module, in batches of like length."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager

import numpy as np
from numpy.typing import NDArray

from spamward import extra
from spamward.baselines.preprocessing import MAX_TOKENS
from spamward.baselines.vocabulary import PADDING, Row

with extra.required("torch"):
    import torch
    from torch import Tensor, nn

    from spamward.devices import has_bfloat16

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_BATCH_TOKENS = 2048 if DEVICE.type == "cpu" else 65_536  # a processor's cache is small
_WIDTH_STEP = 8  # each new shape has its kernels prepared afresh


def padded(rows: Sequence[Row]) -> Tensor:
    longest = max(map(len, rows))
    width = min(longest + -longest % _WIDTH_STEP, MAX_TOKENS)
    ids = np.full((len(rows), width), PADDING, np.int64)
    for line, row in zip(ids, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(ids).to(DEVICE)


def batches(rows: Sequence[Row]) -> Iterator[tuple[list[int], Tensor]]:
    """The places of each batch's rows, and the batch."""
    order = sorted(range(len(rows)), key=lambda place: -len(rows[place]))
    start = 0
    while start < len(order):
        places = order[start : start + _BATCH_TOKENS // max(len(rows[order[start]]), _WIDTH_STEP)]
        yield places, padded([rows[place] for place in places])
        start += len(places)


def precision(is_halved: bool) -> AbstractContextManager[object]:
    """bfloat16 if it is asked for and the hardware has it."""
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=is_halved and has_bfloat16(DEVICE))


def outputs(module: nn.Module, rows: Sequence[Row], is_halved: bool) -> NDArray[np.float64]:
    """The module's output for each row. Equal rows are run once."""
    numbers: dict[Row, int] = {}
    places_of_rows = [numbers.setdefault(row, len(numbers)) for row in rows]
    found = np.empty(len(numbers))
    module.eval()
    with torch.no_grad(), precision(is_halved):
        for places, ids in batches(list(numbers)):
            found[places] = module(ids).float().cpu().numpy()
    return found[places_of_rows]
