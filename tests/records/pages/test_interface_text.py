from string import Formatter

import pytest

from records.languages import FALLBACK, language, languages
from records.pages.interface_text import TABLES
from records.text.dates import format_partial, format_period, format_wait


def blanks(table):
    return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in table.items()}


@pytest.mark.parametrize("lang", languages())
def test_each_language_has_every_phrase_with_the_same_blanks(lang):
    for table in TABLES:
        assert blanks(language(lang).table(table)) == blanks(language(FALLBACK).table(table))


@pytest.mark.parametrize(
    ("date", "lang", "written"),
    [
        ("2024-03-19", "fa", "۲۹ اسفند ۱۴۰۲"),
        ("2024-03-20", "fa", "۱ فروردین ۱۴۰۳"),
        ("2025-03-20", "fa", "۳۰ اسفند ۱۴۰۳"),
        ("2024-03", "fa", "مارس ۲۰۲۴"),
        ("2018", "fa", "۲۰۱۸"),
        ("2018", "en", "2018"),
        ("2024-03-20", "ar", "٢٠ مارس ٢٠٢٤"),
        ("2024-03-20", "zh", "2024年3月20日"),
        ("2024-03", "de", "März 2024"),
    ],
)
def test_dates_keep_their_precision(date, lang, written):
    assert format_partial(date, lang) == written


def test_a_period_in_two_calendars_can_still_be_compared():
    assert format_period("2021-03-15", "2023-08", False, "fa") == "۲۵ اسفند ۱۳۹۹ (۲۰۲۱) – اوت ۲۰۲۳"
    assert format_period("2024-03-19", "2024-03-20", False, "fa") == "۲۹ اسفند ۱۴۰۲ – ۱ فروردین ۱۴۰۳"
    assert format_period("2021-03-15", "2023-08", False, "en") == "15 March 2021 – August 2023"
    assert format_period("2018", "", True, "en") == "2018 – present"
    assert format_period("2018", "2018", False, "en") == "2018"


def test_a_wait_is_never_understated():
    waits = [format_wait(seconds, "en") for seconds in (0, 59, 61, 3601)]
    assert waits == ["in 1 second", "in 59 seconds", "in 2 minutes", "in 2 hours"]
