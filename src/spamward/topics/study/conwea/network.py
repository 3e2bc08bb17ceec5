"""The hierarchical attention network of Yang et al. (2016): words to sentences to a topic."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

Document = Sequence[tuple[int, ...]]  # the embedding rows of each sentence; none is empty

_SHORT = 8  # sentences up to this length are padded together


class _Encoder(nn.Module):
    """A GRU each way over a padded batch, and the attention-weighted mean of their states.

    torch's own bidirectional GRU needs packed sequences to skip padding, and on a CPU their
    gradient takes time in the square of the length.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.GRU(inputs, hidden, batch_first=True)
        self.behind = nn.GRU(inputs, hidden, batch_first=True)
        self.attention = nn.Sequential(
            nn.Linear(2 * hidden, hidden), nn.Tanh(), nn.Linear(hidden, 1, bias=False)
        )

    def forward(self, table: Tensor, sequences: Sequence[Sequence[int]]) -> Tensor:
        """A vector for each sequence of the table's rows."""
        lengths = torch.tensor([len(each) for each in sequences], device=table.device)[:, None]
        padded = np.zeros((len(sequences), max(map(len, sequences))), np.int64)
        for row, sequence in zip(padded, sequences, strict=True):
            row[: len(sequence)] = sequence
        rows = torch.from_numpy(padded).to(table.device)
        places = torch.arange(rows.shape[1], device=table.device)
        mirror = (lengths - 1 - places).clamp(min=0)
        ahead, _ = self.ahead(nn.functional.embedding(rows, table))
        behind, _ = self.behind(nn.functional.embedding(rows.gather(1, mirror), table))
        states = torch.cat([ahead, behind.gather(1, mirror[..., None].expand_as(behind))], dim=2)
        weights = self.attention(states).masked_fill((places >= lengths)[..., None], -torch.inf)
        pooled: Tensor = (weights.softmax(dim=1) * states).sum(dim=1)
        return pooled


class Network(nn.Module):
    embeddings: Tensor  # frozen

    def __init__(self, embeddings: Tensor, hidden: int, topic_count: int) -> None:
        super().__init__()
        self.register_buffer("embeddings", embeddings, persistent=False)
        self.words = _Encoder(embeddings.shape[1], hidden)
        self.sentences = _Encoder(2 * hidden, hidden)
        self.output = nn.Linear(2 * hidden, topic_count)
        # Keras's starting weights, which ConWea has.
        for name, weights in self.named_parameters():
            if "bias" in name:
                nn.init.zeros_(weights)
            elif "weight_hh" in name:
                nn.init.orthogonal_(weights)
            else:
                nn.init.xavier_uniform_(weights)

    def forward(self, documents: Sequence[Document]) -> Tensor:
        """The logits of each document. None may be empty."""
        # Each distinct sentence is encoded once, among others of about its length.
        groups = defaultdict(list)
        for sentence in dict.fromkeys(sentence for document in documents for sentence in document):
            groups[((len(sentence) - 1) // _SHORT).bit_length()].append(sentence)
        table = torch.cat([self.words(self.embeddings, group) for group in groups.values()])
        encoded = (sentence for group in groups.values() for sentence in group)
        rows = {sentence: row for row, sentence in enumerate(encoded)}
        sequences = [[rows[sentence] for sentence in document] for document in documents]
        logits: Tensor = self.output(self.sentences(table, sequences))
        return logits

    @torch.no_grad()
    def logits(self, documents: Sequence[Document], batch_size: int) -> Tensor:
        starts = range(0, len(documents), batch_size)
        return torch.cat([self(documents[start : start + batch_size]) for start in starts])
