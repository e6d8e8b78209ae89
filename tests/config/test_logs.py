import logging

from config import logs


def test_a_repeated_warning_is_written_once_a_minute_with_its_count():
    def record(cause, seconds):
        made = logging.LogRecord("assistant", logging.WARNING, "", 0, "Failed: %s", (cause,), None)
        made.created = 1000 + seconds
        return made

    once = logs.WithoutRepeats()
    records = [record("401", 0), record("401", 1), record("429", 2), record("401", 59), record("401", 61)]
    assert list(map(once.filter, records)) == [True, False, True, False, True]
    assert records[-1].repeats == 2
