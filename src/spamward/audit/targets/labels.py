"""Which of a classifier's classes is spam."""

from collections.abc import Sequence

from spamward.errors import InputError
from spamward.mail import labels


def spam_among(classes: Sequence[object], name: str, advice: str = "") -> int:
    """The place of the one class that is called spam, or 1 beside 0, or that is not called ham.

    A wrong guess would turn a whole report upside down, so anything else is refused.
    """
    names = [str(each).removeprefix("LABEL_") for each in classes]  # transformers' bare numbers
    # Among three numbers or more, 1 means nothing.
    read = [
        labels.of_cell(each) if len(names) == 2 or not each[-1:].isdigit() else None
        for each in names
    ]
    if read.count("spam") == 1:
        return read.index("spam")
    if len(read) == 2 and read.count("ham") == 1:
        return 1 - read.index("ham")
    listed = ", ".join(map(str, classes[:10]))
    raise InputError(
        f"cannot tell which class of {name} is spam ({listed})"
        + (advice or '; call it "spam", or 1 beside 0')
    )
