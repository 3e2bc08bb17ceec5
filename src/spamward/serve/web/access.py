"""Who may make a request: the token's holder, and never another site open in a browser."""

import hmac
import re

from aiohttp import web

from spamward.serve.options import Options
from spamward.serve.web.replies import Refusal

_PORT = re.compile(r":\d*$")
_NUMERIC_HOST = re.compile(r"[\d.]+|\[[\da-f:.]+\]")


def check(request: web.BaseRequest, options: Options, is_public: bool) -> None:
    """A public route holds nothing of the user's, and changes nothing."""
    if is_public:
        return
    fields = request.headers
    host, origin = fields.get("Host", "").lower(), fields.get("Origin")
    site = fields.get("Sec-Fetch-Site", "none")
    is_foreign = origin is not None and origin.lower().partition("://")[2] != host
    if site != "same-origin" and (is_foreign or site != "none"):
        raise Refusal(403, "requests from other web sites are refused")
    if options.token:
        given = fields.get("Password") or fields.get("Authorization", "").partition(" ")[2]
        if not hmac.compare_digest(given.encode(errors="replace"), options.token.encode()):
            raise Refusal(401, "this needs the server's token")
        return
    # Any site can point a name of its own at this address, and is then of the same origin.
    name = _PORT.sub("", host)
    if name not in ("", "localhost", *options.http_hosts) and not _NUMERIC_HOST.fullmatch(name):
        raise Refusal(403, "this host name is unknown here; allow it with --http-host")
