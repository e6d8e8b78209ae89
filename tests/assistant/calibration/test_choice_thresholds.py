from assistant.answering.chooser import ANSWER_THRESHOLD, RELATED_THRESHOLD
from assistant.calibration.choice_thresholds import STEPS, Tried, fit_choice_thresholds


def tried(count, probability, right, written=True):
    return [Tried("?", probability, right, answerable=right, written=written)] * count


def test_the_answer_threshold_rises_until_few_replies_mislead():
    fit = fit_choice_thresholds([*tried(80, 0.95, True), *tried(16, 0.72, False), *tried(4, 0.85, False)])
    assert (fit.answer, fit.misleading_at(fit.answer)) == (0.75, 0.04)


def test_only_written_questions_lower_a_threshold():
    def fit(written):
        return fit_choice_thresholds(
            [*tried(50, 0.9, True, written), *tried(20, 0.3, True, written), *tried(30, 0.1, False, written)]
        )

    assert (fit(True).answer, fit(True).related) == (STEPS[0], 0.15)
    assert (fit(False).answer, fit(False).related) == (ANSWER_THRESHOLD, RELATED_THRESHOLD)


def test_easy_made_up_questions_do_not_hide_the_written_ones_that_mislead():
    cases = [*tried(500, 0.99, True, written=False), *tried(10, 0.9, True), *tried(10, 0.67, False)]
    assert fit_choice_thresholds(cases).answer == 0.7
