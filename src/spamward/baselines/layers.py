"""The five small networks of the study's Table 3.

Each takes token numbers, padded on the right with zeros, and gives the log-odds of spam. Padding
never changes a result, so a batch is only as wide as its longest message, and not always 350.
"""

from collections.abc import Callable

from spamward import extra
from spamward.baselines.preprocessing import MAX_TOKENS
from spamward.baselines.recipes import Recipe
from spamward.baselines.vocabulary import PADDING

with extra.required("torch"):
    import torch
    from torch import Tensor, nn
    from torch.nn import functional

_ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh}


def _embedding(rows: int, recipe: Recipe) -> nn.Embedding:
    """Starts small, as in Keras, so that a rare word says little. A step moves only rows in use."""
    weights = torch.empty(rows, recipe.embedding).uniform_(-0.05, 0.05)
    weights[PADDING] = 0
    return nn.Embedding(rows, recipe.embedding, PADDING, sparse=True, _weight=weights)


class Lstm(nn.Module):
    def __init__(self, words: int, recipe: Recipe) -> None:
        super().__init__()
        self.embedding = _embedding(words, recipe)
        self.lstm = nn.LSTM(recipe.embedding, recipe.units, batch_first=True)
        self.output = nn.Linear(recipe.units, 1)
        with torch.no_grad():  # the forget gate starts open, as in Keras
            self.lstm.get_parameter("bias_hh_l0")[recipe.units : 2 * recipe.units] = 1

    def states(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The state after each token, and that after a message's last."""
        states, _ = self.lstm(self.embedding(ids))
        rows = torch.arange(len(ids), device=ids.device)
        return states, states[rows, (ids != PADDING).sum(1) - 1]

    def summary(self, ids: Tensor) -> Tensor:
        return self.states(ids)[1]

    def forward(self, ids: Tensor) -> Tensor:
        log_odds: Tensor = self.output(self.summary(ids))
        return log_odds[:, 0]


class Attention(Lstm):
    """Equation 3's "general" score between the last state and each state, then equation 4."""

    def __init__(self, words: int, recipe: Recipe) -> None:
        super().__init__(words, recipe)
        self.alignment = nn.Linear(recipe.units, recipe.units, bias=False)

    def attend(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The states, and the weight of each."""
        states, last = self.states(ids)
        scores = (states * self.alignment(last)[:, None]).sum(2)
        return states, scores.masked_fill(ids == PADDING, -torch.inf).softmax(1)

    def summary(self, ids: Tensor) -> Tensor:
        states, weights = self.attend(ids)
        return (states * weights[..., None]).sum(1)


class Dense(nn.Module):
    def __init__(self, words: int, recipe: Recipe) -> None:
        super().__init__()
        activation = _ACTIVATIONS[recipe.activation]
        self.embedding = _embedding(words, recipe)
        self.flattened = nn.Linear(MAX_TOKENS * recipe.embedding, recipe.units)
        self.rest = nn.Sequential(
            activation(),
            nn.Dropout(recipe.dropout),
            nn.Linear(recipe.units, recipe.units),
            activation(),
            nn.Linear(recipe.units, 1),
        )

    def forward(self, ids: Tensor) -> Tensor:
        flat = self.embedding(ids).flatten(1)
        weights = self.flattened.weight[:, : flat.shape[1]]  # the rest would multiply zeros
        log_odds: Tensor = self.rest(functional.linear(flat, weights, self.flattened.bias))
        return log_odds[:, 0]


class Cnn(nn.Module):
    def __init__(self, words: int, recipe: Recipe) -> None:
        super().__init__()
        activation = _ACTIVATIONS[recipe.activation]
        self.embedding = _embedding(words, recipe)
        self.convolution = nn.Conv1d(recipe.embedding, recipe.filters, recipe.kernel)
        self.rest = nn.Sequential(
            activation(),  # it never falls, so it may follow the pooling
            nn.Linear(recipe.filters, recipe.units),
            activation(),
            nn.Dropout(recipe.dropout),
            nn.Linear(recipe.units, 1),
        )

    def forward(self, ids: Tensor) -> Tensor:
        # One window of padding alone stands for all those of a message padded to 350.
        room = min(self.convolution.kernel_size[0], MAX_TOKENS - ids.shape[1])
        embedded = self.embedding(functional.pad(ids, (0, room)))
        pooled = self.convolution(embedded.transpose(1, 2)).max(2).values
        log_odds: Tensor = self.rest(pooled)
        return log_odds[:, 0]


class Transformer(nn.Module):
    def __init__(self, words: int, recipe: Recipe) -> None:
        super().__init__()
        width, self.heads = recipe.embedding, recipe.heads
        self.embedding = _embedding(words, recipe)
        self.positions = nn.Parameter(torch.empty(MAX_TOKENS, width).uniform_(-0.05, 0.05))
        self.query_key_value = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, recipe.units),
            _ACTIVATIONS[recipe.activation](),
            nn.Linear(recipe.units, width),
        )
        self.norms = nn.ModuleList([nn.LayerNorm(width), nn.LayerNorm(width)])
        self.output = nn.Sequential(nn.Dropout(recipe.dropout), nn.Linear(width, 1))

    def forward(self, ids: Tensor) -> Tensor:
        present = ids != PADDING
        states = self.embedding(ids) + self.positions[: ids.shape[1]]
        projected = self.query_key_value(states).unflatten(2, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        states = self.norms[0](states + self.merge(mixed.transpose(1, 2).flatten(2)))
        states = self.norms[1](states + self.feed_forward(states))
        shares = present / present.sum(1, keepdim=True)
        log_odds: Tensor = self.output((shares[:, None] @ states)[:, 0])
        return log_odds[:, 0]


BY_NAME: dict[str, Callable[[int, Recipe], nn.Module]] = {
    "lstm": Lstm,
    "dense": Dense,
    "cnn": Cnn,
    "attention": Attention,
    "transformer": Transformer,
}
