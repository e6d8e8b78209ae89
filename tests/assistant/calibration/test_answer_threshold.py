from assistant.calibration.answer_threshold import FEWEST_OF_EACH, Judged, fit_answer_threshold
from assistant.evidence.score import DEFAULT_ANSWER_THRESHOLD, AnswerSignals


def judged(entailment, near_miss, count=FEWEST_OF_EACH):
    return [Judged(AnswerSignals(entailment, 0, 0, 0), near_miss)] * count


def test_the_threshold_parts_the_two_kinds_however_many_there_are_of_each():
    [answer], [near_miss] = judged(0.99, False, 1), judged(0.9, True, 1)
    few, many = (fit_answer_threshold([*judged(0.99, False), *judged(0.9, True, count)]) for count in (10, 100))
    assert near_miss.signals.score < few.threshold == many.threshold < answer.signals.score
    assert (few.held_out.recall, few.held_out.given_up) == (1, 0)


def test_too_few_near_misses_leave_the_default():
    fit = fit_answer_threshold([*judged(0.99, False, 50), *judged(0.9, True, FEWEST_OF_EACH - 1)])
    assert (fit.threshold, fit.held_out, fit.in_force) == (None, None, DEFAULT_ANSWER_THRESHOLD)
