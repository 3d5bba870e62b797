import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.runtime.test_queue import until
from transformer_core.runtime import turns
from transformer_core.runtime.turns import ON_WAIT, Turns


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN", 30)
    monkeypatch.setattr(turns.Turns, "_patience", lambda *_: 0.01)


@pytest.mark.usefixtures("patient")
def test_pages_go_one_at_a_time_in_the_order_of_their_coming():
    line, order = Turns(), []

    def draw(name):
        with line.taken():
            order.append(name)

    with ThreadPoolExecutor(5) as pool, line.taken():
        for name in range(5):
            pool.submit(draw, name)
            until(lambda name=name: len(line) == name + 2)
        assert not order
    assert (order, len(line)) == ([0, 1, 2, 3, 4], 0)


def test_a_page_that_is_stuck_holds_nobody_up():
    line = Turns()
    with ThreadPoolExecutor(3) as pool, line.taken():
        for future in [pool.submit(line.let_others_go_first) for _ in range(3)]:
            future.result(timeout=10)
    assert len(line) == 0


@pytest.mark.usefixtures("patient")
def test_a_page_that_steps_aside_lets_the_next_one_draw():
    line = Turns()
    with ThreadPoolExecutor(1) as pool, line.taken():
        with line.stepping_aside():
            pool.submit(line.let_others_go_first).result(timeout=10)
        assert len(line) == 1


@pytest.mark.usefixtures("patient")
def test_a_page_that_is_given_up_leaves_the_line_undrawn():
    line, told, drawn = Turns(), [], threading.Event()

    def give_up(ahead, _seconds):
        told.append(ahead)
        raise KeyboardInterrupt

    def draw():
        ON_WAIT.set(give_up)
        with line.taken():
            drawn.set()

    with ThreadPoolExecutor(1) as pool, line.taken():
        assert isinstance(pool.submit(draw).exception(timeout=10), KeyboardInterrupt)
        assert (told, drawn.is_set(), len(line)) == ([1], False, 1)
