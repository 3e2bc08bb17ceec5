"""Cut text that is past the limit so that padding cannot push the message out of it."""

from collections import deque

_BLOCK_CHARS = 2_000
_REMEMBERED_WORDS = 500_000


def condense(text: str, limit: int) -> str:
    """At most about `limit` characters: the first and last of the blocks that bring new words."""
    seen: set[str] = set()
    head: list[str] = []
    tail: deque[str] = deque()
    head_size = tail_size = start = 0
    while start < len(text):
        end = start + _BLOCK_CHARS
        end = max(text.find(" ", end, end + 40), text.find("\n", end, end + 40), end)
        words, start = text[start:end].split(), end
        if seen.issuperset(words):
            continue
        if len(seen) < _REMEMBERED_WORDS:
            seen.update(words)
        block = " ".join(words)
        if head_size < limit // 2:
            head.append(block)
            head_size += len(block)
        else:
            tail.append(block)
            tail_size += len(block)
            while tail_size > limit // 2:
                tail_size -= len(tail.popleft())
    return "\n".join([*head, *tail])
