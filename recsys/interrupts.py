"""Keeps Ctrl-C and `kill` from cutting short what must be done in one piece."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def postponed() -> Iterator[list[int]]:
    """Collects the signals that ask the program to stop, and raises them after the block."""
    received: list[int] = []
    # Only the main thread may set handlers, and only it is interrupted.
    stops = STOPS if threading.current_thread() is threading.main_thread() else []
    handlers = {stop: signal.signal(stop, lambda got, _: received.append(got)) for stop in stops}
    try:
        yield received
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler or signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
