"""`spamward generate`: write a labelled test set with a local instruction model."""

import shlex
from argparse import Namespace
from collections import Counter
from pathlib import Path

import orjson

from spamward.audit import generate
from spamward.cli import terminal
from spamward.errors import InputError


def run(options: Namespace) -> int:
    path, written = Path(options.out), Counter[str]()
    if path.suffix.lower() != ".jsonl":
        raise InputError(f"--out must end in .jsonl, so that {path} is read as JSON Lines")
    try:  # before the model is fetched
        file = path.open("xb", buffering=0)
    except FileExistsError:
        raise InputError(f"{path} exists, and is never overwritten; choose another --out") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    try:
        with file, terminal.progress("writing", total=options.count) as advance:
            writer = generate.local_writer(options.model, options.max_tokens)
            about = {"generator": terminal.json_text(options.model)}
            for message in generate.messages(writer, options.count, options.seed):
                file.write(orjson.dumps(message._asdict() | about) + b"\n")
                written[message.label] += 1
                advance(1)
    finally:  # a run that ends early keeps what it has
        if written:
            print(f"Wrote {written['spam']:,} spam and {written['ham']:,} ham, all model-written.")
        else:
            path.unlink()
    print(f"Score them with: spamward eval {terminal.safe(shlex.quote(str(path)))}")
    return 0
