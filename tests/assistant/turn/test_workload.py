import pytest

from assistant.turn.workload import Workload


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def queue(jobs):
    load = Workload(1, first_guess=0.1, clock=(clock := Clock()), computed=(computed := Clock()))
    for _ in range(jobs):
        load.joined()
    return load, clock, computed


def test_a_free_thread_means_no_wait():
    load = Workload(2, first_guess=5)
    load.joined()
    assert load.seconds() == 0


@pytest.mark.parametrize("each", [0.01, 0.1, 1.0])
def test_the_wait_follows_what_jobs_have_just_cost(each):
    load, _, computed = queue(60)
    for _ in range(40):
        computed.now += each
        load.left(ran=True)
    assert load.seconds() == pytest.approx(20 * each)


def test_jobs_that_were_given_up_do_not_make_the_rest_seem_cheap():
    load, _, _ = queue(60)
    for _ in range(40):
        load.left(ran=False)
    assert load.seconds() == pytest.approx(20 * 0.1)


def test_a_stall_counts_before_any_job_has_ended():
    load, clock, _ = queue(1)
    clock.now += 30
    assert load.seconds() == 30
