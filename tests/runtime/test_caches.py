from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import transformer_core as tc
from tests.references import close, random_ids
from transformer_core.checkpoints.catalogue import CATALOGUE
from transformer_core.runtime.models import Shelf
from transformer_core.runtime.traces import TRACES


@pytest.fixture
def rows_run(tiny_gpt):
    """How many positions each call of the forward pass worked on."""
    rows = []
    with tiny_gpt.network.register_forward_hook(lambda *seen: rows.append(seen[-1].shape[1])):
        yield rows


def test_the_same_prompt_runs_once_however_many_ask(tiny_gpt, rows_run):
    with ThreadPoolExecutor(4) as pool:
        traces = list(pool.map(tiny_gpt.trace, [random_ids(30)] * 8))
    for name in traces[0]:
        traces[0].explain(name, [0] * len(traces[0].shape(name)))
    assert rows_run == [30]


def test_only_what_follows_a_shared_start_is_run(tiny_gpt, rows_run):
    ids = random_ids(40)
    for text in (ids, [*ids[:-1], 3], ids[:20], [*ids, 3, 4]):
        tiny_gpt.trace(text)
    assert rows_run == [40, 1, 2]


@pytest.mark.parametrize("name", ["llama", "t5"])
@given(edits=st.lists(st.tuples(st.integers(1, 20), st.integers(0, 4)), min_size=1, max_size=4))
def test_reuse_never_changes_a_number(saved, name, edits):
    model, ids = tc.load(saved(name)[1]), random_ids(14)
    for keep, more in edits:
        ids = ids[:keep] + random_ids(more, seed=keep)
        trace = model.trace(ids) if name == "llama" else model.trace([5, 6, 7], target=ids)
    fresh = tc.Trace.run(model, trace.prompt)
    for tensor in (n for n in trace if n.endswith(("pattern", "scores", "post", ".k", "logits"))):
        close(trace[tensor], fresh[tensor], 1e-3)


def test_traces_stay_within_their_budget(tiny_gpt, monkeypatch):
    monkeypatch.setenv("GLASSFORMER_TRACE_MB", "3")
    for seed in range(40):
        tiny_gpt.trace(random_ids(40, seed))
        assert 0 < TRACES.nbytes() <= 3_000_000


def test_the_least_recently_used_model_leaves_first(monkeypatch):
    gpt, bert, seq2seq = (tc.load(name) for name in list(CATALOGUE)[:3])
    two_fit = 4 * (gpt.n_parameters + max(bert.n_parameters, seq2seq.n_parameters))
    monkeypatch.setattr("transformer_core.runtime.settings.model_budget", lambda: two_fit)
    shelf = Shelf()
    first = shelf.load(gpt.entry, gpt.device)
    for model in (bert, gpt, seq2seq):
        shelf.load(model.entry, model.device)
    assert [model.entry.name for model in shelf.loaded()] == ["tiny-gpt", "tiny-seq2seq"]
    assert shelf.load(gpt.entry, gpt.device) is first


def test_rows_scored_together_are_counted_once(tiny_gpt):
    trace = tiny_gpt.trace(random_ids(100))
    before = TRACES.nbytes()
    trace.view_rows("probs", range(100))
    assert TRACES.nbytes() - before == 100 * 2 * 4 * tiny_gpt.config.vocab_size


def test_patches_from_evicted_texts_do_not_block_each_other(tiny_gpt, monkeypatch):
    monkeypatch.setenv("GLASSFORMER_TRACE_MB", "1")

    def patched(seed):
        patch = tc.Patch(f"The cat {seed % 3}", "blocks.0.resid_post", 0)
        return tiny_gpt.trace(random_ids(60, seed % 5), edits=[patch])["blocks.0.ln1_out"].shape[0]

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(patched, range(60), timeout=60)) == {60}
