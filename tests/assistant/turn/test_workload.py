import pytest

from assistant.turn.workload import Workload


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def run(load, clock, seconds):
    with load.running():
        clock.now += seconds
    load.left()


def test_a_free_thread_means_no_wait():
    load = Workload(2, first_guess=5)
    load.joined()
    assert load.seconds() == 0


@pytest.mark.parametrize("each", [0.01, 0.1, 1.0])
def test_the_wait_follows_what_jobs_have_just_cost(each):
    load = Workload(1, first_guess=0.1, clock=(clock := Clock()))
    for _ in range(60):
        load.joined()
    for _ in range(40):
        run(load, clock, each)
    assert load.seconds() == pytest.approx(20 * each)


def test_a_stall_counts_before_any_job_has_ended():
    load = Workload(1, first_guess=0.1, clock=(clock := Clock()))
    load.joined()
    clock.now += 30
    assert load.seconds() > 30
