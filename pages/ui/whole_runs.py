"""Sends the browser a run's messages together, so that it draws the page once.

Streamlit sends each element as it is made, and the browser renders the whole page again for every
few that arrive. That takes longer than most runs do.
"""

import asyncio
from collections import deque
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

LONGEST_HOLD = 0.15  # seconds; a slower run shows what it has so far


class WholeRuns:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await self.app(scope, receive, send)
            return
        outbox = Outbox(send)
        try:
            await self.app(scope, receive, outbox.add)
        finally:
            outbox.stop_holding()


class Outbox:
    """One browser's messages, which always leave in the order in which they came."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._held: deque[Message] = deque()
        self._sending = asyncio.Lock()
        self._deadline: asyncio.Task[None] | None = None  # set while messages are held

    async def add(self, message: Message) -> None:
        self._held.append(message)
        running = _is_running(message)
        if running and not self._deadline:
            self._deadline = asyncio.create_task(self._flush_late())
        elif running is False or not self._deadline:
            self.stop_holding()
            await self._flush()

    def stop_holding(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    async def _flush(self) -> None:
        async with self._sending:
            while self._held:
                await self._send(self._held.popleft())

    async def _flush_late(self) -> None:
        await asyncio.sleep(LONGEST_HOLD)
        self._deadline = None
        with suppress(OSError, RuntimeError):  # the browser has left; Streamlit hears of it anyway
            await self._flush()


def _is_running(message: Message) -> bool | None:
    """Whether a run is under way, if this message says."""
    if message["type"] != "websocket.send":
        return False
    forward = ForwardMsg.FromString(message.get("bytes") or b"")
    if forward.HasField("session_status_changed"):
        return forward.session_status_changed.script_is_running
    return True if forward.HasField("new_session") else None
