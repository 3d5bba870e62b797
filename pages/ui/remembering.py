"""Most clicks ask again for what the last one showed, so small results are remembered."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Concatenate, ParamSpec, TypeVar

from transformer_core import Trace

Given = ParamSpec("Given")
Result = TypeVar("Result")

MOST = 64  # results of each function


def remembered(
    work: Callable[Concatenate[Trace, Given], Result],
) -> Callable[Concatenate[Trace, Given], Result]:
    """As `lru_cache`, but it keeps no trace in memory. Results are shared: do not change one."""

    @lru_cache(MOST)
    def place_for(*_given: Hashable) -> list[Result]:
        return []

    @wraps(work)
    def recall(trace: Trace, /, *given: Given.args, **named: Given.kwargs) -> Result:
        place = place_for(trace.model.key, trace.prompt, *given, *named.items())
        if not place:
            place.append(work(trace, *given, **named))
        return place[0]

    return recall
