"""Every path that is served, and the routes that need no module of their own."""

from collections.abc import Awaitable, Callable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from spamward import __version__
from spamward.serve.counters import SECONDS
from spamward.serve.web import api, rspamd
from spamward.serve.web.replies import Call, Refusal, as_json, as_text

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_METRICS = {
    "messages": ("Messages judged.", "protocol", "verdict"),
    "refused": ("Requests refused or passed on unscanned.", "protocol", "cause"),
    "corrections": ("Corrections stored.", "label"),
    "worker_restarts": ("Workers that died and were replaced.",),
}


class Route(NamedTuple):
    method: str
    handle: Callable[[Call], Awaitable[web.Response]]
    is_public: bool = False


def _file(name: str, kind: str) -> Route:
    content = Path(__file__).parent.joinpath(name).read_bytes()

    async def handle(call: Call) -> web.Response:
        response = as_text(content, f"{kind}; charset=utf-8")
        response.headers["Content-Security-Policy"] = _POLICY
        return response

    return Route("GET", handle, True)


async def _health(call: Call) -> web.Response:
    return as_json({"status": "ok", "version": __version__})


async def _metrics(call: Call) -> web.Response:
    counters, lines = call.service.counters, []
    for name, (purpose, *labels) in _METRICS.items():
        metric = f"spamward_{name}_total"
        lines += [f"# HELP {metric} {purpose}", f"# TYPE {metric} counter"]
        for values, total in counters.totals(name):
            pairs = ",".join(f'{a}="{b}"' for a, b in zip(labels, values, strict=True))
            lines.append(f"{metric}{{{pairs}}} {total:.0f}")
    metric = "spamward_judging_seconds"
    counts = list(accumulate(total for _, total in counters.totals("judged_within")))
    lines += [f"# HELP {metric} From a whole message to its verdict.", f"# TYPE {metric} histogram"]
    for limit, count in zip([*SECONDS[:-1], "+Inf"], counts, strict=True):
        lines.append(f'{metric}_bucket{{le="{limit}"}} {count:.0f}')
    lines += [
        f"{metric}_sum {counters.total('judging_seconds')}",
        f"{metric}_count {counts[-1]:.0f}",
    ]
    return as_text("\n".join([*lines, ""]).encode(), "text/plain; version=0.0.4")


ROUTES = {
    "/": _file("page/index.html", "text/html"),
    "/page.css": _file("page/page.css", "text/css"),
    "/page.js": _file("page/page.js", "text/javascript"),
    "/openapi.json": _file("openapi.json", "application/json"),
    "/health": Route("GET", _health, True),
    "/metrics": Route("GET", _metrics),
    "/api/scan": Route("POST", api.scan),
    "/api/explain": Route("POST", api.explain),
    "/api/learn": Route("POST", api.learn),
    "/api/attacks": Route("POST", api.attacks),
    "/api/topics": Route("POST", api.topics),
    "/ping": Route("GET", rspamd.ping, True),
    "/checkv2": Route("POST", rspamd.check),
    "/learnspam": Route("POST", rspamd.learn),
    "/learnham": Route("POST", rspamd.learn),
}


def find(method: str, path: str) -> Route:
    if not (route := ROUTES.get(path)):
        raise Refusal(404, "nothing is here; /openapi.json lists what is served")
    if route.method != ("GET" if method == "HEAD" else method):
        raise Refusal(405, f"this takes {route.method}")
    return route
