"""aiohttp's parser, under the deadlines and limits that every connection has."""

import asyncio
import logging
from functools import cache

from aiohttp import web

from spamward.errors import InputError, SpamwardError
from spamward.serve.connections import Connection, Pool
from spamward.serve.web import access, routes
from spamward.serve.web.replies import Call, Refusal, as_json

_log = logging.getLogger(__name__)
# aiohttp logs what it cannot parse, and that may be mail.
_SILENT = logging.Logger("aiohttp", logging.CRITICAL)
_CAUSES = {400: "malformed", 401: "forbidden", 403: "forbidden"}


class Http(Connection):
    protocol = "http"
    checks_peer = False  # the token stands in for the allow list
    _has_answered = False  # and nothing has come since

    @property
    def is_idle(self) -> bool:
        return self._has_answered

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._parser = _server(self.pool)()
        super().connection_made(transport)
        self._parser.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if self._has_answered:
            self._has_answered = False
            self.allow(self.service.options.timeout)
        self._parser.data_received(data)

    def pause_writing(self) -> None:
        self._parser.pause_writing()

    def resume_writing(self) -> None:
        self._parser.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._parser.connection_lost(exc)

    async def answer(self, request: web.BaseRequest) -> web.Response:
        self._has_answered = False
        try:
            route = routes.find(request.method, request.path)
            access.check(request, self.service.options, route.is_public)
            body = await self._body(request)
            self.allow(self.service.options.timeout)
            return await route.handle(Call(request, body, self.service))
        except Refusal as refusal:
            if cause := _CAUSES.get(refusal.status):
                self.count_refusal(cause)
            return as_json({"error": str(refusal)}, refusal.status)
        except InputError as error:
            return as_json({"error": str(error)}, 400)
        except SpamwardError as error:
            _log.error("http: %s", error)
            return as_json({"error": "the server's files cannot be used; see its log"}, 503)
        finally:
            self.release()
            self._has_answered = True
            self.allow(self.service.options.timeout)

    async def _body(self, request: web.BaseRequest) -> bytes | None:
        """None if it is too large."""
        if request.headers.get("Content-Encoding", "identity") != "identity" or (
            "Compression" in request.headers
        ):
            raise Refusal(415, "send the message uncompressed")
        if request.headers.get("Expect", "").lower() == "100-continue":
            self.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        pieces = []
        while piece := await request.content.readany():
            if not self.hold(len(piece)):
                return None
            pieces.append(piece)
        return b"".join(pieces)


@cache
def _server(pool: Pool) -> web.Server:
    async def handle(request: web.BaseRequest) -> web.Response:
        connection = request.transport and request.transport.get_protocol()
        if not isinstance(connection, Http):  # the client has gone
            return web.Response(status=400)
        try:
            return await connection.answer(request)
        except ConnectionError, web.RequestPayloadError:
            return web.Response(status=400)
        except Exception as error:
            _log.error("http: %s failed with %s", request.method, type(error).__name__)
            return as_json({"error": "the server failed"}, 500)

    return web.Server(handle, access_log=None, logger=_SILENT, auto_decompress=False)
