"""Load a Hugging Face model without running anything that came with it."""

import os
from collections.abc import Callable
from typing import Any

from spamward import extra
from spamward.errors import ModelError

with extra.required("torch"):
    import torch
    import transformers


def load(source: str, kind: Callable[[Any], str]) -> tuple[Any, Any]:
    """The tokenizer and the model of a hub name or a folder, on the GPU if there is one.

    `kind` is given the model's configuration, and names the Auto class to load it with.
    """
    library: Any = transformers
    library.logging.set_verbosity_error()
    library.logging.disable_progress_bar()
    path, on_gpu = os.path.expanduser(source), torch.cuda.is_available()
    try:
        config = library.AutoConfig.from_pretrained(path, trust_remote_code=False)
        tokenizer = library.AutoTokenizer.from_pretrained(path, trust_remote_code=False)
        model, loading = getattr(library, kind(config)).from_pretrained(
            path,
            trust_remote_code=False,
            use_safetensors=True,
            dtype="auto" if on_gpu else torch.float32,
            output_loading_info=True,
        )
    except Exception as error:  # the hub, the tokenizers and safetensors each have their own
        raise ModelError(
            f"cannot load {source!r}, which must be a folder or a name on the Hugging Face hub, "
            f"with safetensors weights and no code of its own: {str(error).strip()[:200]}"
        ) from error
    if missing := sorted(loading["missing_keys"]):  # they would be left random
        raise ModelError(f"{source} was not trained for this task: it lacks {missing[0]}")
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ModelError(f"{source} has no tokenizer files")
    return tokenizer, model.to("cuda" if on_gpu else "cpu").eval()
