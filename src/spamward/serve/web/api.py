"""spamward's own JSON API, which the web page uses too."""

import asyncio

from aiohttp import web

from spamward.engine import verdict
from spamward.mail.item import Label
from spamward.serve.web import workshop
from spamward.serve.web.replies import Call, Refusal, as_json

_LABELS: dict[str, Label | None] = {"spam": "spam", "ham": "ham", "forget": None}
_ATTACKED_BYTES, _SEED_BYTES = 1 << 20, 20_000


async def _judged(call: Call) -> dict[str, object]:
    result = await call.service.judge(call.required_body(), call.user, "http")
    return verdict.as_record(result) | {"points": verdict.shown_points(result)}


async def scan(call: Call) -> web.Response:
    return as_json(await _judged(call))


async def explain(call: Call) -> web.Response:
    record = await _judged(call)
    return as_json(record | await asyncio.to_thread(workshop.reading, call.required_body()))


async def learn(call: Call) -> web.Response:
    if (name := call.request.query.get("label", "").lower()) not in _LABELS:
        raise Refusal(400, "label must be spam, ham or forget")
    outcome = await call.service.learn(call.required_body(), _LABELS[name], call.user)
    return as_json({"outcome": outcome})


async def attacks(call: Call) -> web.Response:
    raw, current = call.required_body(_ATTACKED_BYTES), await call.service.filter(call.user)
    return as_json(await asyncio.to_thread(workshop.attacked, current, raw))


async def topics(call: Call) -> web.Response:
    text = call.required_body(_SEED_BYTES).decode(errors="replace")
    return as_json(await asyncio.to_thread(workshop.sorted_sample, text))
