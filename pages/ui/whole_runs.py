"""Sends the browser a run's messages together, so that it draws the page once.

Streamlit sends each element as it is made, and the browser renders the whole page again for every
few that arrive. That takes longer than most runs do.
"""

import asyncio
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
            outbox.close()


class Outbox:
    """One browser's messages, which always leave in the order in which they came."""

    def __init__(self, send: Send) -> None:
        self.send = send
        self.held: list[Message] = []
        self.sending = asyncio.Lock()
        self.deadline: asyncio.Task[None] | None = None

    async def add(self, message: Message) -> None:
        running = _is_running(message)
        self.held.append(message)
        if running and not self.deadline:
            self.deadline = asyncio.create_task(self.flush_soon())
        elif running is False or not self.deadline:
            self.close()
            await self.flush()

    async def flush(self) -> None:
        async with self.sending:
            while self.held:
                await self.send(self.held.pop(0))

    async def flush_soon(self) -> None:
        await asyncio.sleep(LONGEST_HOLD)
        self.deadline = None
        with suppress(OSError):  # the browser has left, which Streamlit hears of by itself
            await self.flush()

    def close(self) -> None:
        if self.deadline:
            self.deadline.cancel()
            self.deadline = None


def _is_running(message: Message) -> bool | None:
    """Whether a run is under way, if this message says."""
    if message["type"] != "websocket.send":
        return False
    forward = ForwardMsg.FromString(message.get("bytes") or b"")
    if forward.HasField("session_status_changed"):
        return forward.session_status_changed.script_is_running
    return True if forward.HasField("new_session") else None
