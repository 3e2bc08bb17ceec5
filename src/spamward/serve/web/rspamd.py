"""The endpoints that rspamd's clients use."""

from aiohttp import web

from spamward.engine import verdict
from spamward.serve.web.replies import Call, as_json, as_text

_NEVER = 100.0  # no message has this many points


async def ping(call: Call) -> web.Response:
    return as_text(b"pong\r\n", "text/plain")


async def check(call: Call) -> web.Response:
    """A message that cannot be judged gets `no action`, so that it is delivered."""
    options = call.service.options
    if call.body is None:
        result = verdict.unread("", "too large")
    else:
        result = await call.service.judge(call.body, call.user, "http")
    points, name = verdict.shown_points(result), verdict.symbol(result)
    action = "add header" if result.verdict == "spam" else "no action"
    symbol = {"name": name, "score": points, "metric_score": points}
    return as_json(
        {
            "is_skipped": bool(result.error),
            "score": points,
            "required_score": options.rejects_at or _NEVER,  # to rspamd, the level of rejection
            "action": "reject" if options.rejects(result) else action,
            "symbols": {name: symbol | {"options": [result.topic] if result.topic else []}},
            "messages": {},
        }
    )


async def learn(call: Call) -> web.Response:
    is_spam = call.request.path == "/learnspam"
    outcome = await call.service.learn(
        call.required_body(), "spam" if is_spam else "ham", call.user
    )
    if outcome == "known":
        return as_json({"error": "the message has been already learned as this class"}, 208)
    return as_json({"success": True})
