"""HTTP: the JSON API, rspamd's endpoints, metrics and the web page."""

from spamward.serve.web.connection import Http

__all__ = ["Http"]
