import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from transformer_core.runtime.cores import on_all_cores

where = on_all_cores(threading.current_thread)


def in_a_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result(timeout=20)


def printed_by(program):
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=60
    )
    assert not done.stderr
    return done.stdout.split()


def test_the_main_thread_keeps_its_work_and_the_others_share_one():
    assert where() is threading.main_thread()
    assert in_a_thread(where) is in_a_thread(where) is in_a_thread(on_all_cores(where))


def test_an_error_reaches_the_caller_and_the_next_job_runs():
    with pytest.raises(ZeroDivisionError):
        in_a_thread(on_all_cores(lambda: 1 / 0))
    assert in_a_thread(on_all_cores(lambda: 2)) == 2


def test_a_page_keeps_to_one_core_and_takes_none_from_the_others():
    program = """
import threading, torch
from transformer_core.runtime import cores
torch.set_num_threads(3)
torch.ones(10**6).sum()
def page():
    cores.keep_to_one()
    print(torch.get_num_threads(), cores.on_all_cores(torch.get_num_threads)())
def training():
    cores.keep_all()
    print(torch.get_num_threads())
for work in (page, training, page):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
print(torch.get_num_threads())
"""
    assert printed_by(program) == ["1", "3", "3", "1", "3", "3"]


def test_a_thread_can_trace_after_the_main_one_has_ended():
    program = """
import threading, transformer_core as tc
model = tc.load("tiny-gpt", device="cpu")
def late():
    threading.main_thread().join()
    print(len(model.trace([5, 6, 7]).logits))
threading.Thread(target=late).start()
"""
    assert printed_by(program) == ["3"]
