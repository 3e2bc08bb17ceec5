"""What a route is given, and the ways in which it answers."""

from typing import NamedTuple

import orjson
from aiohttp import web

from spamward.serve.service import Service

_SAFE = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


class Refusal(Exception):
    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class Call(NamedTuple):
    request: web.BaseRequest
    body: bytes | None  # None if it was too large to keep
    service: Service

    @property
    def user(self) -> str | None:
        return self.request.query.get("user") or self.request.headers.get("Deliver-To")

    def required_body(self, most_bytes: int | None = None) -> bytes:
        if self.body is None or (most_bytes and len(self.body) > most_bytes):
            raise Refusal(413, "the request is too large")
        if not self.body or self.body.isspace():
            raise Refusal(400, "the request has no body")
        return self.body


def as_text(body: bytes, kind: str, status: int = 200) -> web.Response:
    return web.Response(body=body, status=status, headers={"Content-Type": kind, **_SAFE})


def as_json(value: object, status: int = 200) -> web.Response:
    return as_text(orjson.dumps(value), "application/json", status)
