import os
import signal
import time
from functools import partial
from unittest.mock import Mock

import pytest

from wavesmith.cores import spread


def slow_square(number):
    time.sleep(0.005)
    return number * number, os.getpid()


@pytest.mark.parametrize("cores", [1, 2, 3, 50])
def test_results_come_in_order(cores):
    squares, processes = zip(*spread([partial(slow_square, each) for each in range(40)], cores), strict=True)
    assert list(squares) == [each * each for each in range(40)]
    assert (len(set(processes)) > 1) == (cores > 1)


def test_with_no_process_to_spare_or_to_wait_for(monkeypatch):
    tasks, squares = [partial(pow, each, 2) for each in range(9)], [each * each for each in range(9)]
    usual = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert spread(tasks, 3) == squares
    finally:
        signal.signal(signal.SIGCHLD, usual)
    monkeypatch.setattr(os, "fork", Mock(side_effect=BlockingIOError))
    assert spread(tasks, 3) == squares


def test_the_first_error_is_raised():
    def task(number):
        if number in (5, 9):
            raise ValueError(number)

    with pytest.raises(ValueError, match="5"):
        spread([partial(task, each) for each in range(10)], 2)


def test_the_tasks_of_a_killed_worker_are_done_here():
    here = os.getpid()

    def task(number):
        if os.getpid() != here:
            os.kill(os.getpid(), signal.SIGKILL)
        return slow_square(number)[0]

    assert spread([partial(task, each) for each in range(20)], 3) == [each * each for each in range(20)]
