import pytest

from records.text.patterns import compile_phrases, joined, spaced


@pytest.mark.parametrize(
    ("pattern", "found", "missed"),
    [
        ("day rate", "Her DAY-RATE?", "someday rates"),
        ("day rate", "dayrate", "day of rate"),
        ("pric* list", "pricing list", "caprice list"),
        ("*nummer", "Handynummer", "nummern"),
        ("her ~ fee", "her very own usual fee", "hero fee"),
        ("her ~ fee", "her fee", "her a b c d e fee"),
        ("a _ poem", "a short poem", "a poem"),
        ("^write", "Hi! Please write", "did she write"),
        ("age $", "her age, roughly", "her age group"),
        ("ok $$", "ok!", "ok, and then"),
        ("rate !(limit*)", "rate card", "rate limiting"),
        ("¤ # k", "£۱۲٫۵k", "12 k"),
        ("# = #", "12×4", "2019-2021"),
        ("{his} fee", "your fee", "the fee"),
    ],
)
def test_the_pattern_syntax(pattern, found, missed):
    compiled = compile_phrases([pattern], "en")
    assert compiled.search(spaced(found))
    assert not compiled.search(spaced(missed))


def test_no_patterns_match_nothing():
    assert not compile_phrases([], "en").search(spaced("anything"))


def test_a_half_space_may_be_written_spaced_or_left_out():
    spellings = {joined(spaced(f"پروژه{gap}هایش را می{gap}بینم"), "fa") for gap in ("\u200c", " ", "")}
    assert spellings == {" , پروژههایش را میبینم , "}
