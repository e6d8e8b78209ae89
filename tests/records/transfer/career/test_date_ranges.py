import pytest
from hypothesis import given
from hypothesis import strategies as st

from records.text.dates import parse_partial
from records.transfer.career.date_ranges import periods_in


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("Mar 2019 – Present", "2019-03", ""),
        ("Sept. 2018 to June 2020", "2018-09", "2020-06"),
        ("Jun – Aug 2019", "2019-06", "2019-08"),
        ("Nov – Mar 2020", "2019-11", "2020-03"),
        ("2019–21", "2019", "2021"),
        ("2014-2016", "2014", "2016"),
        ("06/19 - 08/20", "2019-06", "2020-08"),
        ("May '17 – Jan '18", "2017-05", "2018-01"),
        ("04/09/2015 – 30/07/2016", "2015", "2016-07"),  # the first could be April or September
        ("until 2022", "", "2022"),
        ("Expected May 2028", "", "2028-05"),
        ("2020 –", "2020", ""),
        ("seit 01.2021", "2021-01", ""),
        ("03.2018 bis heute", "2018-03", ""),
        ("de marzo de 2019 a julio de 2021", "2019-03", "2021-07"),
        ("févr. 2020 - août 2021", "2020-02", "2021-08"),
        ("jan/2019 - atual", "2019-01", ""),
        ("Август 2021 — настоящее время", "2021-08", ""),
        ("Июн 2023 — Сен 2025", "2023-06", "2025-09"),
        ("Expected 05.2025 – 2028", "2025-05", "2028"),
        ("2019年3月 - 至今", "2019-03", ""),
        ("2015.07-2018.06", "2015-07", "2018-06"),
        ("مارس ٢٠١٩ – حتى الآن", "2019-03", ""),
        ("مهر ۱۳۹۸ تا کنون", "2019-10", ""),
        ("मार्च 2019 – वर्तमान", "2019-03", ""),
    ],
)
def test_a_range_keeps_the_ends_that_it_gives(text, start, end):
    assert [(period.start, period.end, period.lone) for period in periods_in(text)] == [(start, end, False)]


@pytest.mark.parametrize("text", ["$2019", "2000+ users", "ISO 27001", "3.2019%", "2099", "GPA 3.85/4.00"])
def test_other_numbers_are_no_dates(text):
    assert not periods_in(text)


PIECES = [
    "2019",
    "1398",
    "03",
    "13",
    "/",
    ".",
    "-",
    " – ",
    " ",
    "\t",
    "May",
    "present",
    "since",
    "年",
    "月",
    "'17",
    "x",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_whatever_is_found_is_a_date_in_order_within_the_text(text):
    for period in periods_in(text):
        assert 0 <= period.span[0] < period.span[1] <= len(text)
        assert all(parse_partial(date) == date for date in (period.start, period.end) if date)
        assert not period.end or period.start[: len(period.end)] <= period.end


@pytest.mark.parametrize(
    "text, start, end",
    [
        ("۲۵ اسفند ۱۳۹۹ (۲۰۲۱) – اوت ۲۰۲۳", "2021-03", "2023-08"),
        ("۱۱ شهریور ۱۳۹۱ – ۹ تیر ۱۳۹۳", "2012-09", "2014-06"),
        ("जून २०१८ – फ़रवरी २०२१", "2018-06", "2021-02"),
    ],
)
def test_a_solar_day_a_year_in_both_calendars_and_a_marked_month(text, start, end):
    assert [(period.start, period.end) for period in periods_in(text)] == [(start, end)]
