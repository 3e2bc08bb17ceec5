"""The errors that spamward raises on purpose. Each message names the cause."""


class SpamwardError(Exception):
    """Something the user can put right."""


class InputError(SpamwardError):
    """Mail that cannot be read, or that cannot serve for what was asked."""


class ModelError(SpamwardError):
    """A model that is missing, damaged or from a later release."""


class StoreError(SpamwardError):
    """Settings or corrections that cannot be read or written."""
