import datetime

import pytest
from babel.dates import format_date, format_skeleton
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from records.languages import languages
from records.text.dates import local_digits, parse_partial
from records.transfer.read.typed_dates import clear_date, clear_period


@pytest.mark.parametrize("lang", languages())
def test_every_month_is_read_as_each_language_writes_it(lang):
    locale = languages()[lang].locale
    for day in (datetime.datetime(2019, month, 15) for month in range(1, 13)):
        for skeleton in ("yMMM", "yMMMM"):
            written = local_digits(format_skeleton(skeleton, day, locale=locale), lang)
            assert clear_date(written) == f"{day:%Y-%m}", written
        assert clear_date(format_date(day, "long", locale=locale)) == f"{day:%Y-%m-%d}"


@pytest.mark.parametrize(
    ("written", "period"),
    [
        ("March 2019 to Present", ("2019-03", "")),
        ("2019-2021", ("2019", "2021")),
        ("2019–21", ("2019", "2021")),
        ("2019-03 - 2021-04-15", ("2019-03", "2021-04-15")),
        ("Mar 2019 - 2020", ("2019-03", "2020")),
        ("Jun - Aug 2019", ("2019-06", "2019-08")),
        ("03/2019 bis heute", ("2019-03", "")),
        ("seit März 2019", ("2019-03", "")),
        ("de mars 2019 à aujourd’hui", ("2019-03", "")),
        ("marzo de 2019 a la fecha", ("2019-03", "")),
        ("с 2019 по настоящее время", ("2019", "")),
        ("2019年3月至今", ("2019-03", "")),
        ("۲۰۱۹ تا اکنون", ("2019", "")),
        ("2019 से 2021 तक", ("2019", "2021")),
        ("2022 - 2026 (expected)", ("2022", "2026")),
        ("until 2022", ("", "2022")),
        ("Summer 2019", ("2019", "2019")),
        ("2019-03", ("2019-03", "2019-03")),
        *[
            (unclear, None)
            for unclear in (
                *("2011-12", "2019 -", "2019 - soon", "Present", "01/02/2019 - Present", "Mar-19", "1398 - 1400"),
                *("2021 - 2019", "2015 - 2016, 2019 - Present", "Nov - Mar 2020", "Mar 2019 (3 months)", "3 years"),
            )
        ],
    ],
)
def test_a_period_is_read_only_if_it_is_clear(written, period):
    assert clear_period(written) == period


@seed(23)
@settings(max_examples=150, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(["2019", "2021", "03", "31", "Mar", "-", " to ", "/", " ", "now"]) | st.text(max_size=2),
        max_size=6,
    )
)
def test_any_text_gives_dates_in_order_or_none(pieces):
    start, end = clear_period("".join(pieces)) or ("", "")
    assert all(parse_partial(date) == date for date in (start, end) if date)
    assert not end or start[: len(end)] <= end
