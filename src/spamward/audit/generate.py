"""The study's paragraph level: a labelled test set, written by a local instruction model.

The requests are a fixed list of generic kinds of mail. Nothing about a person or a firm goes in.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from spamward.audit import fiction
from spamward.errors import ModelError

# Takes requests and a seed. Gives what follows "Subject:" in the answer to each.
Writer = Callable[[Sequence[str], int], list[str]]

KINDS = {
    "spam": (
        "announcing that the reader has won a prize draw and should claim it",
        "advertising an instant loan with no credit check",
        "advertising pills for fast weight loss",
        "advertising an online pharmacy with huge discounts",
        "advertising an investment with guaranteed high returns",
        "advertising an easy way to earn money from home",
        "advertising a welcome bonus at an online casino",
        "advertising cheap luxury watches",
        "advertising a dating site",
        "offering a stranger top rankings in search engines",
        "urging the reader to extend a car warranty before it expires",
        "offering a free gift card for a short survey",
    ),
    "ham": (
        "asking a colleague to move a meeting",
        "giving a team the week's progress on a project",
        "inviting a friend to dinner",
        "telling a relative about holiday plans",
        "confirming an order that the reader placed",
        "reminding a patient of a dental appointment",
        "telling parents about a school trip",
        "telling tenants about planned repairs",
        "sending a regular client the monthly invoice",
        "giving the members of a club this month's news",
        "answering a customer's question about a return",
        "reminding a reader that library books are due",
    ),
}
_TONES = "friendly", "formal", "casual", "cheerful", "direct", "warm"
_AT_ONCE = 8
_TRIES = 8  # for one message
_FEWEST_WORDS = 15
_LONGEST_SUBJECT = 150
_REFUSAL = re.compile(
    r"\b(?:I (?:can ?not|can['’]t|won['’]t|am (?:not |un)able to) "
    r"(?:assist|help|write|create|generate|provide|fulfill?|comply)|as an AI|language model)",
    re.IGNORECASE,
)


class Written(NamedTuple):
    subject: str
    body: str
    label: str
    category: str


def messages(write: Writer, count: int, seed: int) -> Iterator[Written]:
    """Spam and ham in equal numbers, going round the kinds. An unusable answer is asked again."""
    rng, seen = Random(seed), set[str]()
    kinds = {label: rng.sample(listed, len(listed)) for label, listed in KINDS.items()}
    for start in range(0, count, _AT_ONCE):
        wanted = [_kind_at(at, kinds) for at in range(start, min(start + _AT_ONCE, count))]
        for _ in range(_TRIES):
            requests = [_request(kind, rng) for _, kind in wanted]
            answers = zip(wanted, write(requests, rng.getrandbits(32)), strict=True)
            wanted = []
            for (label, kind), answer in answers:
                if (found := _usable(answer)) and found[1] not in seen:
                    seen.add(found[1])
                    subject, body = (fiction.fictional(part, rng) for part in found)
                    yield Written(subject, body, label, kind)
                else:
                    wanted.append((label, kind))
            if not wanted:
                break
        else:
            raise ModelError(
                f"in {_TRIES} tries the model wrote no usable email {wanted[0][1]}; "
                "try a larger instruction model"
            )


def _kind_at(place: int, kinds: dict[str, list[str]]) -> tuple[str, str]:
    label = "ham" if place % 2 else "spam"
    return label, kinds[label][place // 2 % len(kinds[label])]


def _request(kind: str, rng: Random) -> str:
    """Both classes get the same tones and lengths, so that neither gives the label away."""
    return (
        f"Write a {rng.choice(_TONES)} email of about {rng.randrange(50, 130, 10)} words {kind}. "
        "Name no real company or person. Give a subject line, then the body, and nothing else."
    )


def _usable(answer: str) -> tuple[str, str] | None:
    """The subject and the body. A refusal must never be filed as spam."""
    text = answer.replace("**", "").strip().removeprefix("Subject:").lstrip()
    subject, _, body = text.partition("\n")
    body = re.sub(r"(?i)\A\s*body:|\n(?:---|Subject:|Note:)(?s:.*)", "", body.strip()).strip()
    is_usable = (
        len(subject) <= _LONGEST_SUBJECT
        and len(set(body.split())) >= _FEWEST_WORDS
        and not _REFUSAL.search(text)
        and not fiction.names_a_brand(f"{subject}\n{body}")
    )
    return (subject.strip(), body) if is_usable else None


def local_writer(name: str, most_tokens: int) -> Writer:
    """A chat model, or an encoder-decoder such as FLAN-T5, from the hub or a folder."""
    from spamward.audit import pretrained

    tokenizer, model = pretrained.load(
        name, lambda config: f"AutoModelFor{'Seq2Seq' if config.is_encoder_decoder else 'Causal'}LM"
    )
    is_chat = not model.config.is_encoder_decoder
    if is_chat and not tokenizer.chat_template:
        raise ModelError(f"{name} has no chat template, so it is no instruction model")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    tokenizer.padding_side = "left" if is_chat else "right"

    def prompt(request: str) -> str:
        turn = [{"role": "user", "content": request}]
        start = tokenizer.apply_chat_template(
            turn, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return f"{start}Subject:"

    def write(requests: Sequence[str], seed: int) -> list[str]:
        import torch

        prompts = list(map(prompt, requests) if is_chat else requests)
        given = tokenizer(
            prompts, padding=True, add_special_tokens=not is_chat, return_tensors="pt"
        )
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            rows = model.generate(
                **given.to(model.device),
                do_sample=True,
                temperature=0.8,
                top_p=0.95,
                max_new_tokens=most_tokens,
                pad_token_id=tokenizer.pad_token_id,
            )
        if is_chat:
            return list(
                tokenizer.batch_decode(
                    rows[:, given.input_ids.shape[1] :], skip_special_tokens=True
                )
            )
        # T5 has no line break, so its first sentence serves as the subject.
        texts = tokenizer.batch_decode(rows, skip_special_tokens=True)
        return [re.sub(r"(?<=[.!?]) ", "\n", text, count=1) for text in texts]

    return write
