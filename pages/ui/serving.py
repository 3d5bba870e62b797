"""The web server around the pages: its routes, its compression, and what it does at start."""

import gc
import posixpath
import threading
from contextlib import suppress

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import transformer_core as tc
from pages.ui import saving, shell
from pages.ui.whole_runs import WholeRuns
from transformer_core.lessons.library import read_lessons
from transformer_core.runtime import classroom, settings


def routes() -> list[BaseRoute]:
    return [
        Mount(_under_prefix("assets"), shell.Assets()),
        Route(_under_prefix(f"{saving.ROUTE}/{{token}}"), saving.send),
    ]


def middleware() -> list[Middleware]:
    return [
        Middleware(CompressOnce),
        Middleware(WholeRuns),
        *([Middleware(HideScriptPath)] * settings.classroom()),
    ]


def warm_up() -> None:
    """A class is let in once its models are ready. Alone, one loads while the page arrives."""
    gc.freeze()  # or every full collection would walk all of torch again, and stall everyone
    for problem in read_lessons(settings.lesson_folders()).problems:
        print(f"Left out: {problem}", flush=True)
    if not settings.classroom():
        threading.Thread(target=_load_default, daemon=True).start()
        return
    for line in classroom.warm():
        print(line, flush=True)


class CompressOnce:
    """Streamlit sends its scripts uncompressed, since compressing them for each visitor is slow.

    They never change, so this keeps each compressed answer: at most 7 MB for all of them.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.compressing = app, GZipMiddleware(app, compresslevel=6)
        self.folder = _under_prefix("static/")
        self.kept: dict[str, list[Message]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._applies(scope):
            await self.app(scope, receive, send)
            return
        for message in self.kept.get(scope["path"]) or await self._answer(scope, receive):
            await send(message)

    def _applies(self, scope: Scope) -> bool:
        path = scope.get("path", "")
        return (
            scope.get("method") == "GET"
            and path.startswith(self.folder)
            and path == posixpath.normpath(path)  # one spelling for each file, or there is no bound
            and "gzip" in Headers(scope=scope).get("accept-encoding", "")
        )

    async def _answer(self, scope: Scope, receive: Receive) -> list[Message]:
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self.compressing(scope, receive, collect)
        if len(messages) < 2 or messages[-1].get("more_body"):  # the visitor left halfway
            return messages
        caching = Headers(raw=messages[0]["headers"]).get("cache-control", "")
        if messages[0]["status"] == 200 and "immutable" in caching:
            self.kept[scope["path"]] = messages
        return messages


class HideScriptPath:
    """Streamlit tells every browser where app.py lies on the host's disk. None needs to know."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_without(message: Message) -> None:
            if b"app.py" in (message.get("bytes") or b""):
                forward = ForwardMsg.FromString(message["bytes"])
                if forward.HasField("new_session"):
                    forward.new_session.main_script_path = "app.py"
                    message = {**message, "bytes": forward.SerializeToString()}
            await send(message)

        await self.app(scope, receive, send_without if scope["type"] == "websocket" else send)


def _under_prefix(path: str) -> str:
    """Streamlit puts its own routes under the prefix, but not ours."""
    return posixpath.join("/", st.get_option("server.baseUrlPath").strip("/"), path)


def _load_default() -> None:
    with suppress(tc.InputError):  # the first visitor gets the message
        tc.load(settings.default_entry())
