"""The study's sixth filter: a pretrained DistilBERT under a new head."""

from collections.abc import Sequence
from typing import Any

import orjson

from spamward import extra
from spamward.baselines.preprocessing import MAX_TOKENS
from spamward.baselines.recipes import Recipe
from spamward.baselines.vocabulary import PADDING, Row
from spamward.errors import ModelError

with extra.required("torch"):
    from tokenizers import Tokenizer
    from torch import Tensor, nn
    from transformers import AutoConfig, AutoTokenizer, DistilBertConfig, DistilBertModel
    from transformers.initialization import no_init_weights
    from transformers.utils import logging

# Other keys of a configuration can name code to fetch, so a stored one is never passed on whole.
_SHAPE = "vocab_size max_position_embeddings n_layers n_heads dim hidden_dim activation".split()


class Pieces:
    """The pretrained model's word pieces, and its configuration, which is stored with them."""

    def __init__(self, tokenizer: Tokenizer, config: DistilBertConfig) -> None:
        self._tokenizer, self._config = tokenizer, config
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(MAX_TOKENS, config.max_position_embeddings))

    def encode(self, tokens: Sequence[str]) -> Row:
        return tuple(self._tokenizer.encode(" ".join(tokens)).ids)

    def stored(self) -> dict[str, Any]:
        config = {name: getattr(self._config, name) for name in _SHAPE}
        return {"tokenizer": orjson.loads(self._tokenizer.to_str()), "config": config}


class DistilBert(nn.Module):
    """The head is that of Hugging Face's sequence classifier, with one output."""

    def __init__(self, encoder: DistilBertModel, recipe: Recipe) -> None:
        super().__init__()
        width = encoder.config.dim
        self.encoder = encoder
        self.head = nn.Sequential(
            nn.Linear(width, width), nn.ReLU(), nn.Dropout(recipe.dropout), nn.Linear(width, 1)
        )

    def forward(self, ids: Tensor) -> Tensor:
        states = self.encoder(ids, attention_mask=ids != PADDING).last_hidden_state
        log_odds: Tensor = self.head(states[:, 0])
        return log_odds[:, 0]


def pretrained(recipe: Recipe) -> tuple[DistilBert, Pieces]:
    """Fetch the model that the recipe names, from a folder or from Hugging Face."""
    name = recipe.pretrained
    # It would list the unused weights of the language-model head.
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if not isinstance(config, DistilBertConfig) or config.pad_token_id != PADDING:
            raise ValueError("it is not a DistilBERT")
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
        encoder = DistilBertModel.from_pretrained(name, use_safetensors=True, dtype="float32")
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"cannot start from {name}: {cause}") from error
    return DistilBert(encoder, recipe), Pieces(tokenizer, config)


def restored(recipe: Recipe, stored: dict[str, Any]) -> tuple[DistilBert, Pieces]:
    """The model that `Pieces.stored` describes, still to be given its weights."""
    config = DistilBertConfig(**{name: stored["config"][name] for name in _SHAPE})
    tokenizer = Tokenizer.from_str(orjson.dumps(stored["tokenizer"]).decode())
    with no_init_weights():
        return DistilBert(DistilBertModel(config), recipe), Pieces(tokenizer, config)
