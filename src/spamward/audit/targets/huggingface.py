"""A Hugging Face text classifier as a target."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from spamward import extra
from spamward.audit import pretrained
from spamward.audit.targets.base import TextTarget, digest_of_files
from spamward.audit.targets.labels import spam_among
from spamward.errors import InputError

with extra.required("torch"):
    import torch
    import transformers

_MOST_TOKENS = 512
_MOST_CHARS = 50_000  # far more than those tokens cover, and it bounds the tokenizer's work
_TEXTS_AT_ONCE = 16


class Classifier(TextTarget):
    """`spec` is a name on the hub or a folder, with `:LABEL` after it to say which is spam."""

    batch_size = 64

    def __init__(self, spec: str) -> None:
        source, _, label = (spec, "", "") if os.path.isdir(spec) else spec.partition(":")
        name = f"hf:{spec}"
        tokenizer, model = pretrained.load(source, lambda _: "AutoModelForSequenceClassification")
        self._tokenizer, self._model = tokenizer, model
        labels = [model.config.id2label[at] for at in range(model.config.num_labels)]
        if label and label not in labels:
            raise InputError(f"{source} has no label {label!r}; it has {', '.join(labels)}")
        advice = f"; name it, as in hf:{source}:{labels[-1]}"
        self._spam = labels.index(label) if label else spam_among(labels, name, advice)
        if not label and labels[self._spam] == "LABEL_1":
            self.caveat = (
                "Its classes have no names, so LABEL_1 was taken for spam. "
                f"If it is not, use hf:{source}:LABEL_0."
            )
        problem = model.config.problem_type
        self._is_sigmoid = len(labels) == 1 or problem == "multi_label_classification"
        limits = tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", None)
        self._most_tokens = min(_MOST_TOKENS, *filter(None, limits))
        digest = hashlib.sha256(repr((self._spam, self._most_tokens)).encode())
        digest.update(model.config.to_json_string().encode())
        digest.update(repr(sorted(tokenizer.get_vocab().items())).encode())
        for tensor in model.state_dict().values():
            digest.update(tensor.cpu().flatten().view(torch.uint8).numpy().data)
        files = digest_of_files(Path(os.path.expanduser(source)).glob("*.json"))
        super().__init__(name, f"hf {transformers.__version__} {digest.hexdigest()} {files}")

    def score_texts(self, texts: Sequence[str]) -> Sequence[float]:
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))  # for less padding
        can_pad = self._tokenizer.pad_token is not None
        step = _TEXTS_AT_ONCE if can_pad and self._model.config.pad_token_id is not None else 1
        scores = [0.0] * len(texts)
        for start in range(0, len(order), step):
            places = order[start : start + step]
            for at, score in zip(places, self._log_odds([texts[at] for at in places]), strict=True):
                scores[at] = score
        return scores

    def _log_odds(self, texts: list[str]) -> list[float]:
        given = self._tokenizer(
            [text[:_MOST_CHARS].encode(errors="replace").decode() for text in texts],
            truncation=True,
            max_length=self._most_tokens,
            padding=len(texts) > 1,
            return_tensors="pt",
        )
        try:
            with torch.inference_mode():
                logits = self._model(**given.to(self._model.device)).logits.cpu().double()
        except (RuntimeError, IndexError) as error:
            return [self.failed(error)] * len(texts)
        spam = logits[:, self._spam].clone()
        if not self._is_sigmoid:
            logits = logits.index_fill(1, torch.tensor(self._spam), -torch.inf)
            spam -= logits.logsumexp(1)
        scores: list[float] = spam.tolist()
        return scores
