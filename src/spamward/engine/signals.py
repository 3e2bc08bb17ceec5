"""The named signs in a message's sender, links and structure, with their starting weights.

Public corpora hold too little wanted mail with real headers to learn these from, so the weights
are reasoned: each is a guess at the log of how much more often spam shows the sign than wanted
mail does, lowered where signs overlap. No one of them reaches the `spam` verdict alone.
Corrections adjust them.

A model stores the weights by position, so add signals at the end and never reorder them.
"""

from enum import Enum


class Signal(Enum):
    """A sign, its starting weight, and its wording around a quote from the message."""

    PROVEN = -0.3, "your server confirmed that it comes from {}"
    PROVEN_NAME = -1.5, "the confirmed domain matches the sender's name, {}"
    PROVEN_BRAND = -2.5, "it is confirmed to come from a well-known company, {}"
    UNPROVEN = 0.9, "nothing confirms that it comes from {}"
    FORGED = 1.8, "it failed your server's check that it comes from {}"
    NAME_MATCHES = -0.8, "the sender's name matches its domain, {}"
    NAME_UNRELATED = 0.9, "the sender's name has nothing to do with its address, {}"
    BORROWED_BRAND = 2.0, "it uses the name of {} from a domain that is not theirs"
    LOOKALIKE_DOMAIN = 2.0, "the domain {} imitates a well-known one"
    ADDRESS_IN_NAME = 1.2, "the sender's name shows a different address, {}"
    COMPANY_ON_FREE_MAIL = 1.2, "it signs as a service but writes from free mail, {}"
    CHEAP_SENDER = 1.3, "it comes from a throw-away kind of domain, {}"
    RANDOM_SENDER = 1.2, "the sender's address looks machine-made, {}"
    NO_ADDRESS = 1.5, "the sender has no usable address, {}"
    REPLY_ELSEWHERE = 0.3, "replies go to another domain, {}"
    REPLY_TO_FREE_MAIL = 1.8, "replies go to a different free mail account, {}"
    ONE_CLICK = -0.2, "it offers one-click unsubscribing"
    NO_RECIPIENT = 1.0, "it names no recipient"
    OWN_LINKS = -0.7, "its links lead to the sender's own domain, {}"
    FOREIGN_LINKS = 0.5, "no link leads to the sender's domain; one leads to {}"
    FALSE_LABEL = 1.2, "a link shows one address and leads to another, {}"
    FREE_HOSTING = 1.6, "it links to a page on free hosting, {}"
    SHORTENER = 1.0, "it hides its link behind a shortener, {}"
    CHEAP_LINK = 1.0, "it links to a throw-away kind of domain, {}"
    NUMERIC_LINK = 1.5, "it links to a bare IP address, {}"
    IMAGE_ONLY = 1.0, "it is a picture with almost no text"
    HIDDEN_FILLER = 1.3, "it hides more text than it shows, starting {}"
    DISGUISED_HEADER = 2.0, "the subject or the sender's name is written in disguised letters"
    DISGUISED_TEXT = 1.8, "the text is written in disguised letters"
    PASSWORD_FIELD = 2.0, "it holds a password field"
    RISKY_ATTACHMENT = 2.0, "it carries a program or a web page as an attachment, {}"
    ARCHIVE_ATTACHMENT = 0.6, "it carries an archive, {}"
    OVER_LIMIT = 2.0, "it has far more parts or markup than honest mail does"
    CORRESPONDENT = -5.0, "you have written to {}"
    UNPROVEN_CORRESPONDENT = -1.5, "you have written to {}, though the sender is unconfirmed"
    SPACED_LETTERS = 2.0, "the text is spelt out letter by letter"

    def __init__(self, weight: float, wording: str) -> None:
        self.weight, self.wording = weight, wording
        self.position = len(type(self).__members__)


# Honest mail has no use for these, so even a model that met none in training starts from them.
DISGUISES = (
    Signal.HIDDEN_FILLER,
    Signal.DISGUISED_HEADER,
    Signal.DISGUISED_TEXT,
    Signal.SPACED_LETTERS,
)

Sign = tuple[Signal, str]  # a signal, and the words of the message that show it
