import pytest

from records.text.mentions import mentions


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("Blue Heron", "the BLUE-HERON's budget", True),
        ("Blue Heron", "two blueherons", True),
        ("Ann", "the annual report", False),
        ("C++", "written in C", False),
        ("+44 7700 900461", "call 07700-900 461", True),
        ("+44 7700 900461", "۰۷۷۰۰۹۰۰۴۶۱", True),
        ("850", "1850 rows", False),
        ("مرغ ماهی‌خوار", "پروژهٔ مرغ ماهيخوار", True),
        ("مرغابی", "مرغ‌ابی‌ها", True),
        ("مالك الحزين", "وبمالك الحزين", True),
        ("Синяя цапля", "о Синей цапле", True),
        ("蓝鹭", "这是蓝鹭项目", True),
        ("Heron", "代号Heron的项目", True),
        (" ", "anything", False),
    ],
)
def test_mentions(phrase, text, found):
    assert mentions(text, [phrase]) is found
