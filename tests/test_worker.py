import os
import time

import pytest

from census.errors import LimitReached
from census.worker import Worker


def test_one_process_serves_many_calls_and_passes_errors_on():
    worker = Worker()
    assert worker.run(60, os.getpid) == worker.run(60, os.getpid) != os.getpid()
    with pytest.raises(ZeroDivisionError):
        worker.run(60, divmod, 1, 0)


@pytest.mark.parametrize(
    ("seconds", "call", "cause"),
    [
        (0.5, (time.sleep, 600), "time limit"),
        (60, (exec, "held = b'x' * (200 << 20); import time; time.sleep(600)"), "memory limit"),
        (60, (os.abort,), "ended with status"),
    ],
)
def test_a_limit_or_a_crash_ends_the_process_and_the_next_call_works(seconds, call, cause):
    worker = Worker(memory_limit=100 << 20)
    first = worker.run(60, os.getpid)
    with pytest.raises(LimitReached, match=cause):
        worker.run(seconds, *call)
    assert worker.run(60, os.getpid) != first
