"""How everything in the benchmark is timed."""

import statistics
import time
from collections.abc import Callable

SECONDS = 0.4


def median(call: Callable[[], object], allowed: float = SECONDS) -> float:
    """Warm up, then repeat for the time allowed, at least three times."""
    times: list[float] = []
    for seconds, calls in ((allowed / 4, 1), (allowed, 3)):
        times.clear()
        start = time.perf_counter()
        while len(times) < calls or time.perf_counter() - start < seconds:
            before = time.perf_counter()
            call()
            times.append(time.perf_counter() - before)
    return statistics.median(times)
