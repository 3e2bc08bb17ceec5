"""A trained network: text in, calibrated log-odds of spam out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spamward import extra
from spamward.baselines import layers, preprocessing, running
from spamward.baselines.recipes import Recipe
from spamward.baselines.vocabulary import Encoder, Row
from spamward.errors import InputError

with extra.required("torch"):
    import torch

_TEXTS_AT_ONCE = 8192


class Network(NamedTuple):
    """A text is a message's subject, a line break, and its body."""

    recipe: Recipe
    module: torch.nn.Module
    encoder: Encoder
    slope: float  # with `bias`, from the module's output to log-odds at even odds
    bias: float
    spam_log_odds: float  # where the `spam` verdict starts
    spam_count: int  # messages trained on, the validation part included
    ham_count: int
    fingerprint: str = ""
    folder: Path | None = None

    @property
    def arch(self) -> str:
        return self.recipe.arch

    @property
    def has_attention(self) -> bool:
        return isinstance(self.module, layers.Attention)

    def log_odds(self, texts: Sequence[str]) -> list[float]:
        found: list[float] = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            tokens = map(preprocessing.tokens, texts[start : start + _TEXTS_AT_ONCE])
            found += self.log_odds_of_rows(list(map(self.encoder.encode, tokens)))
        return found

    def log_odds_of_rows(self, rows: Sequence[Row]) -> list[float]:
        outputs = running.outputs(self.module, rows, self.recipe.is_large)
        found: list[float] = (outputs * self.slope + self.bias).tolist()
        return found

    def fold(self, word: str) -> str:
        """The token that a word becomes, or "" if it is dropped."""
        return preprocessing.normal_form(word)

    def attention(self, texts: Sequence[str]) -> list[list[tuple[str, float]]]:
        """For each text, the tokens that were read and their shares of the attention."""
        if not isinstance(self.module, layers.Attention):
            raise InputError(
                f"only --arch attention has attention weights, and this is {self.arch}"
            )
        tokens = list(map(preprocessing.tokens, texts))
        found: list[list[tuple[str, float]]] = [[] for _ in texts]
        with torch.no_grad():
            for places, ids in running.batches(list(map(self.encoder.encode, tokens))):
                for place, weights in zip(places, self.module.attend(ids)[1].tolist(), strict=True):
                    found[place] = list(zip(tokens[place], weights, strict=False))
        return found
