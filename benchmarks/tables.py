"""Results as Markdown tables."""

from collections.abc import Iterable, Sequence


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a heading and a table. The first column is aligned left, and the rest right."""
    cells = [[str(cell).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    first, *widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    lines = [
        " | ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths, strict=True)])
        for row in cells
    ]
    print(f"### {title}\n", *(f"| {line} |" for line in lines), "", sep="\n", flush=True)


def print_note(text: str) -> None:
    print(text, end="\n\n", flush=True)


def percent(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:.2%}"
