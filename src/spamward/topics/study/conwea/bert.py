"""A vector for each occurrence of a term, from BERT."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors import SafetensorError

from spamward.devices import has_bfloat16
from spamward.errors import ModelError
from spamward.topics.study.conwea.sentences import Sentence

Vectors = NDArray[np.float16]

_LAYERS = 4  # the last ones, which are averaged
_BATCH_PIECES = 1_024
_SPREAD = 1.25  # the longest sentence of a batch over its shortest, which bounds the padding


def _precision(name: str, device: torch.device) -> torch.dtype:
    if name == "auto":
        name = "bfloat16" if has_bfloat16(device) else "float32"
    return torch.bfloat16 if name == "bfloat16" else torch.float32


class Bert:
    def __init__(self, name: str, precision: str, device: torch.device) -> None:
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            model = transformers.AutoModel.from_pretrained(
                name,
                dtype=_precision(precision, device),
                use_safetensors=True,
                trust_remote_code=False,
            )
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(f"cannot load the BERT model {name}: {cause}") from error
        self._model = model.to(device).eval()
        self.width: int = model.config.hidden_size
        self._longest = min(model.config.max_position_embeddings, self._tokenizer.model_max_length)

    def embed(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Vectors]]:
        """Each sentence, shortest first, with the vector of each term's first piece."""
        if not sentences:
            return
        texts = [sentence.text for sentence in sentences]
        encoded = self._tokenizer(texts, truncation=True, max_length=self._longest)
        ids = encoded["input_ids"]
        for batch in _batches([len(row) for row in ids]):
            for row, states in zip(batch, self._states([ids[row] for row in batch]), strict=True):
                # A term that the tokenizer dropped gets the vector of the whole sentence.
                pieces = [encoded.char_to_token(row, start) or 0 for start in sentences[row].starts]
                yield sentences[row], states[pieces]

    def _states(self, ids: list[list[int]]) -> Vectors:
        inputs = self._tokenizer.pad({"input_ids": ids}, padding_side="right", return_tensors="pt")
        with torch.inference_mode():
            output = self._model(**inputs.to(self._model.device), output_hidden_states=True)
            mean = torch.stack(output.hidden_states[-_LAYERS:]).float().mean(dim=0)
            return mean.half().cpu().numpy()


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (
            lengths[row] * len(batch) >= _BATCH_PIECES or lengths[row] > lengths[batch[0]] * _SPREAD
        ):
            yield batch
            batch = []
        batch.append(row)
    yield batch
