"""One request and its response, as ASGI messages between the server and the app."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import aclosing, suppress
from typing import Any, TypeVar

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Result = TypeVar("Result")

IDLE_SECONDS = 20
DISCONNECTED = "companion.disconnected"
"""Where in the WSGI environment the server puts a function that says whether the phone has hung up."""
STREAMED_BODY = "companion.streamed_body"
"""Where in the WSGI environment a route may put an async generator. The server sends what that yields as the rest of
the response, once the route has given its thread back."""


class Exchange:
    """Keeps a stalled phone from holding a thread, and sees that an early answer reaches one that is still sending."""

    def __init__(
        self, headers: Iterable[tuple[bytes, bytes]], receive: Receive, send: Send, closing: asyncio.Future[None]
    ) -> None:
        """`closing` is done once the server is stopping."""
        self._receive, self._send, self._closing = receive, send, closing
        self._more_body = any(
            name == b"transfer-encoding" or (name == b"content-length" and int(value)) for name, value in headers
        )
        self._disconnected = False
        self._watcher: asyncio.Task[None] | None = None
        self.streamed_body: AsyncGenerator[bytes, None] | None = None

    def is_disconnected(self) -> bool:
        """Whether nobody is left to answer. Any thread may ask."""
        return self._disconnected or self._closing.done()

    async def receive(self) -> Message:
        """Gives the next part of the body. Raises ConnectionError, so that half a body is never taken for a whole."""
        more_expected, self._more_body = self._more_body, False
        if not more_expected:
            return {"type": "http.request"}
        message = await self._unless_stalled(self._receive())
        if message["type"] == "http.disconnect":
            raise ConnectionResetError
        self._more_body = message["more_body"]
        return message

    async def send(self, message: Message) -> None:
        if self._disconnected:
            return
        try:
            if message["type"] == "http.response.start":
                await self._start_response(message)
            elif self.streamed_body and not message.get("more_body"):
                await self._send_streamed_body(self.streamed_body)
            elif message.get("more_body") or not self._more_body:
                await self._unless_stalled(self._send(message))
            else:
                await self._end_early_response(message)
        except ConnectionError:
            self._disconnected = True

    async def _start_response(self, message: Message) -> None:
        if self._more_body:
            message["headers"].append((b"connection", b"close"))
        await self._unless_stalled(self._send(message))
        if not self._more_body:
            self._watcher = asyncio.create_task(self._watch_for_disconnect())

    async def _send_streamed_body(self, chunks: AsyncGenerator[bytes, None]) -> None:
        async with aclosing(chunks):
            while not self._disconnected and (chunk := await self._unless_stalled(anext(chunks, b""))):
                await self._unless_stalled(self._send({"type": "http.response.body", "body": chunk, "more_body": True}))
        await self._unless_stalled(self._send({"type": "http.response.body"}))

    async def _end_early_response(self, message: Message) -> None:
        """Discards the rest of the request first: closing on unread data would reset the connection."""
        await self._unless_stalled(self._send(message | {"more_body": True}))
        with suppress(ConnectionError):
            while self._more_body:
                await self.receive()
        await self._unless_stalled(self._send({"type": "http.response.body"}))

    async def _watch_for_disconnect(self) -> None:
        """Ends with the response, if not before."""
        while (await self._receive())["type"] != "http.disconnect":
            pass
        self._disconnected = True

    async def _unless_stalled(self, operation: Awaitable[Result]) -> Result:
        """Raises ConnectionError if the phone is silent for too long, or would keep the server from stopping."""
        task = asyncio.ensure_future(operation)
        either: list[asyncio.Future[Any]] = [task, self._closing]
        await asyncio.wait(either, timeout=IDLE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if task.cancel():
            await asyncio.wait([task])
            raise ConnectionAbortedError
        return task.result()
