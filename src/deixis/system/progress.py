"""Long jobs report here. Nothing is shown unless the caller listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    task: str
    fraction: float | None = None
    detail: str = ""
    announce: bool = False  # worth showing at once, however short the job


Listener = Callable[[Progress], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Call `listener` with each report made inside the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(task: str, fraction: float | None = None, detail: str = "", *, announce: bool = False) -> None:
    if listener := _listener.get():
        listener(Progress(task, fraction, detail, announce))


def track(items: Iterable[T], task: str, total: int) -> Iterator[T]:
    for done, item in enumerate(items):
        report(task, done / total)
        yield item
