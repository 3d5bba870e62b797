import gc
import weakref

import transformer_core as tc
from pages.ui.remembering import remembered


def test_a_result_is_shared_only_by_the_same_model_text_edits_and_arguments(tiny_gpt):
    recall = remembered(lambda _trace, _layer: object())
    first = recall(tiny_gpt.trace([5, 6]), 0)
    assert recall(tiny_gpt.trace([5, 6]), 0) is first
    others = [
        recall(tiny_gpt.trace([5, 6]), 1),
        recall(tiny_gpt.trace([5, 7]), 0),
        recall(tiny_gpt.trace([5, 6], edits=[tc.NoPositions()]), 0),
        recall(tc.load("tiny-bert").trace([5, 6]), 0),
    ]
    assert first not in others


def test_no_trace_is_kept_alive(tiny_gpt):
    recall, trace = remembered(lambda trace: len(trace.ids)), tiny_gpt.trace([5, 6])
    assert recall(trace) == 2
    kept = weakref.ref(trace)
    del trace
    gc.collect()
    assert kept() is None
