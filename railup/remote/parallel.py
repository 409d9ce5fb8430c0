"""Work on many hosts at once.

Nothing here waits after a failure or Ctrl-C. Work that has not begun is dropped, and work that waits for a host ends
when the task closes its connections.
"""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

AT_ONCE = 64


def each(items: Collection[T], work: Callable[[T], R], at_once: int = AT_ONCE) -> list[R]:
    """The results, in the items' order."""
    with started(items, work, at_once) as futures:
        return [future.result() for future in futures]


@contextmanager
def started(items: Collection[T], work: Callable[[T], R], at_once: int | None = None) -> Iterator[list[Future[R]]]:
    """For a caller that does its own waiting. Without `at_once`, no item waits for another."""
    pool = ThreadPoolExecutor(at_once or len(items) or 1)
    try:
        yield [pool.submit(work, item) for item in items]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
