import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import transformer_core as tc
from tests.references import close, random_ids
from transformer_core.runtime.queue import QUEUE
from transformer_core.runtime.traces import TRACES
from transformer_core.runtime.turns import ON_WAIT


def until(condition):
    for _ in range(10_000):
        if condition():
            return
        time.sleep(0.002)
    pytest.fail("waited in vain")


@contextmanager
def cores_taken():
    """Yields a function that puts work in line. The line moves once the block has ended."""
    release = threading.Event()
    with ThreadPoolExecutor(70) as pool:

        def join(work, *arguments, **options):
            before = len(QUEUE)
            future = pool.submit(work, *arguments, **options)
            until(lambda: len(QUEUE) > before or future.done())
            return future

        join(QUEUE.alone, release.wait, 1)
        try:
            yield join
        finally:
            release.set()


@contextmanager
def batches_of(model):
    shapes = []
    with model.network.register_forward_hook(lambda *seen: shapes.append(seen[-1].shape[:2])):
        yield shapes


def same_as_alone(trace):
    alone = tc.Trace.run(trace.model, trace.prompt)
    for name in alone:
        close(trace[name], alone[name], 1e-3)


def test_texts_that_wait_together_run_together_and_equal_alone(any_model):
    def ask(length):
        two_stacks = any_model.config.kind == "encoder-decoder"
        target = random_ids(9 - length, seed=9) if two_stacks else None
        return any_model.trace(random_ids(length, seed=length), target=target)

    with batches_of(any_model) as shapes, cores_taken() as join:
        asked = [join(ask, length) for length in (5, 1, 7, 5, 3)]
    assert [rows for rows, _ in shapes] == [4]
    for future in asked:
        same_as_alone(future.result())


def test_pairs_keep_their_segments_in_a_batch():
    bert = tc.load("tiny-bert")
    with cores_taken() as join:
        asked = [join(bert.trace, "The cat", pair=pair) for pair in (None, "A dog ran.", "Hi")]
    for future in asked:
        same_as_alone(future.result())


@pytest.mark.parametrize("name", ["gpt2", "llama", "t5", "bart"])
@settings(max_examples=5)
@given(sizes=st.lists(st.tuples(st.integers(8, 16), st.integers(1, 4)), min_size=2, max_size=4))
def test_texts_go_on_together_from_caches_of_different_lengths(saved, name, sizes):
    TRACES.clear()
    model = tc.load(saved(name)[1])

    def prompt(row, length):
        ids = random_ids(20, seed=row)[:length]
        return (
            model.prompt(ids)
            if name in ("gpt2", "llama")
            else model.prompt(random_ids(3 + row), target=ids)
        )

    traces = [model.trace(prompt(row, old)) for row, (old, _) in enumerate(sizes)]
    for more in (0, 1):  # the second round starts from the caches that the first one left
        with batches_of(model) as shapes, cores_taken() as join:
            asked = [
                join(
                    TRACES.trace,
                    model,
                    prompt(row, old + new - 1).extended([3] * (1 + more)),
                    after,
                )
                for row, ((old, new), after) in enumerate(zip(sizes, traces, strict=True))
            ]
        assert len(shapes) == 1
        traces = [future.result() for future in asked]
    for trace in traces:
        same_as_alone(trace)


def test_writers_with_one_seed_each_get_what_they_would_alone(tiny_gpt):
    def write(text):
        return [step.id for step in tiny_gpt.generate(text, max_new_tokens=12, seed=7)]

    texts = ["The", "The cat", "Kayla kicked the", "A dog", "The"]
    with batches_of(tiny_gpt) as shapes, cores_taken() as join:
        asked = [join(write, text) for text in texts]
    assert max(rows for rows, new in shapes if new == 1) > 1
    TRACES.clear()
    assert [future.result() for future in asked] == [write(text) for text in texts]


def test_one_users_edit_reaches_nobody_else(tiny_gpt):
    ids = random_ids(6)
    with cores_taken() as join:
        edited = join(tiny_gpt.trace, ids, edits=[tc.Ablate(0, 0)])
        plain = [join(tiny_gpt.trace, text) for text in (ids, ids[::-1])]
    assert not edited.result()["blocks.0.attn.z"][:, 0].any()
    for future in plain:
        same_as_alone(future.result())


def test_a_batch_counts_once_and_in_full_while_any_of_its_texts_is_kept(tiny_gpt, monkeypatch):
    with cores_taken() as join:
        asked = [join(tiny_gpt.trace, random_ids(8, seed)) for seed in range(10)]
    passes = [future.result().passes[0] for future in asked]
    (recording,) = {one.recording for one in passes}
    assert TRACES.nbytes() == recording.nbytes + sum(one.nbytes for one in passes)
    monkeypatch.setattr("transformer_core.runtime.settings.trace_budget", lambda: recording.nbytes)
    newest = tiny_gpt.trace(random_ids(8, seed=99))
    assert TRACES.nbytes() == newest.passes[0].recording.nbytes


def test_a_text_from_a_batch_can_be_cut_short_and_continued(tiny_gpt):
    with cores_taken() as join:
        for length in (20, 14, 17):
            join(tiny_gpt.trace, random_ids(length, seed=length))
    with batches_of(tiny_gpt) as shapes:
        trace = tiny_gpt.trace([*random_ids(14, seed=14)[:10], 3])
    assert shapes == [(1, 1)]
    same_as_alone(trace)


def test_a_short_job_passes_long_ones():
    order = []
    with cores_taken() as join:
        for tokens in (256, 256, 500, 12):
            join(QUEUE.alone, lambda tokens=tokens: order.append(tokens), tokens)
    assert order == [12, 256, 256, 500]


def test_a_long_job_is_not_starved_by_short_ones_that_keep_coming():
    order = []

    def short_jobs():
        for _ in range(150):
            QUEUE.alone(
                lambda: (until(lambda: len(QUEUE) > 2 or 256 in order), order.append(12)), 12
            )

    with cores_taken() as join:
        join(QUEUE.alone, lambda: order.append(256), 256)
        for _ in range(3):
            join(short_jobs)
    assert 0 < order.index(256) < 50


def test_a_job_that_is_given_up_while_it_waits_never_runs(tiny_gpt):
    told = []

    def give_up(ahead, _seconds):
        told.append(ahead)
        raise KeyboardInterrupt

    def ask():
        ON_WAIT.set(give_up)
        tiny_gpt.trace(random_ids(30))

    with batches_of(tiny_gpt) as shapes, cores_taken() as join:
        assert isinstance(join(ask).exception(), KeyboardInterrupt)
    assert (shapes, told, len(QUEUE)) == ([], [1], 0)


def test_an_interrupted_batch_is_run_again_for_the_others():
    def work(jobs):
        if "interrupted" in jobs:
            raise KeyboardInterrupt
        return jobs

    with cores_taken() as join:
        first, second = (join(QUEUE.together, work, job, 1, "k") for job in ("interrupted", "b"))
    assert isinstance(first.exception(), KeyboardInterrupt)
    assert second.result() == "b"


def test_running_out_of_gpu_memory_is_a_clear_refusal(tiny_gpt):
    def fail(*_):
        raise torch.OutOfMemoryError

    with (
        tiny_gpt.network.register_forward_hook(fail),
        pytest.raises(tc.InputError, match="GPU has run out of memory"),
    ):
        tiny_gpt.trace("The cat")
    assert tiny_gpt.trace("The cat").logits.isfinite().all()
