import asyncio

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from pages.ui import whole_runs
from pages.ui.whole_runs import WholeRuns
from tests.test_serving import run


def sent(**content):
    return {"type": "websocket.send", "bytes": ForwardMsg(**content).SerializeToString()}


STARTED = sent(session_status_changed={"script_is_running": True})
ENDED = sent(session_status_changed={"script_is_running": False})
FIRST, SECOND = (sent(delta={"new_element": {"text": {"body": body}}}) for body in "ab")


def counts_after_each(*steps):
    """How many messages the browser has after each step, which is a message or a pause."""
    received, counts = [], []

    async def browser(message):
        received.append(message)

    async def app(_scope, _receive, send):
        for step in steps:
            await (send(step) if isinstance(step, dict) else asyncio.sleep(step))
            counts.append(len(received))

    run(WholeRuns(app)({"type": "websocket"}, None, browser))
    assert received == [step for step in steps if isinstance(step, dict)]
    return counts


def test_a_run_arrives_whole_and_other_messages_at_once():
    assert counts_after_each(FIRST, STARTED, FIRST, SECOND, ENDED, FIRST) == [1, 1, 1, 1, 5, 6]


def test_a_slow_run_shows_what_it_has_and_then_each_part_as_it_comes():
    pause = 2 * whole_runs.LONGEST_HOLD
    assert counts_after_each(STARTED, FIRST, pause, SECOND, ENDED) == [0, 0, 2, 3, 4]


def test_closing_sends_what_was_held():
    assert counts_after_each(STARTED, FIRST, {"type": "websocket.close"}) == [0, 0, 3]
