import pytest

from assistant.gate import Rules, check
from assistant.questions import Context, read
from assistant.sources import Source
from records.fees import answer_states_fee, states_fee
from records.languages import languages
from records.text.language_detection import detect_language
from records.text.mentions import mentions
from records.text.owner_name import owner_name
from records.text.sounds import alike, sound
from records.text.tokens import Tokens


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("puffin", "Tell me about the puffins", True),
        ("lawsuit", "Any lawsuits?", True),
        ("lawsuit", "Was there a law suit?", True),
        ("Meta", "Has he met a client?", False),
        ("GPT4", "Does he use GPT 4?", True),
        ("C++", "Does he know C++17?", True),
        ("C++", "Does he know C or C#?", False),
        ("C", "Does he know C++ or C#?", False),
        ("C", "Does he know C?", True),
    ],
)
def test_refused_and_never_say_phrases_match_alike(phrase, text, found):
    assert mentions(text, [phrase]) is found
    assert (read(text, "en", (), Context(refused_phrases=(phrase,)), classify=False).refusal == "custom") is found


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Omar Haddad", "It is Omar Haddad's roof", ["Omar", "Haddad"]),
        ("Una O'Brien", "Ask O'Brien", ["O'Brien"]),
        ("Nila Vale", "Ask Nilo", []),
        ("Омар Хаддад", "Это написано Омаром", ["Омаром"]),
        ("عمر حداد", "مشروع لعمر", ["لعمر"]),
        ("علیرضا کاظمی", "کار علی رضا و تیم", ["علی رضا"]),
        ("نیلا توراندی", "نیلا و تیم", ["نیلا"]),
        ("王小明", "小明做过什么", ["小明"]),
    ],
)
@pytest.mark.parametrize("typed", [True, False])
def test_questions_and_answers_name_the_owner_alike(name, text, found, typed):
    tokens = Tokens(text, "en")
    assert [tokens.written(span) for span in owner_name((name,)).find(tokens, typed)] == found


def test_only_a_visitor_may_leave_out_the_names_capital():
    name, text = owner_name(("Heather Vale",)), Tokens("about heather", "en")
    assert (name.find(text, typed=True), name.find(text)) == ([(1, 2)], [])


@pytest.mark.parametrize("expected", languages())
def test_a_sentence_gets_a_language_of_its_own_script(expected):
    assert languages()[detect_language("unhone kahan kaam kiya hai", expected)].script == "Latin"
    assert detect_language("Она написала «The Shape of a Hall» в 2020 году.", expected) == "ru"
    assert detect_language("Le persan est sa langue maternelle.", expected) == "fr"
    assert detect_language("\u0640 2021 \u0301", expected) == expected


def test_the_strict_sound_keeps_apart_what_the_loose_one_joins():
    assert {sound(word) for word in ("Marrowby", "ماروبی", "मैरोबी", "Марроуби")} == {"mrp"}
    assert sound("backtest", strict=True) == sound("бэктест", strict=True) != sound("packtest", strict=True)
    assert alike("Kestermark", "Кестермар")
    assert not alike("Kestermark", "Кестер")


@pytest.mark.parametrize(("text", "doc"), [("Packages from 5k", "services/audit"), ("Hourly rate: 120", "pages/about")])
def test_a_fee_that_is_cut_from_the_site_is_stopped_in_an_answer(text, doc):
    assert states_fee(text, doc.startswith("services/"))
    assert check(f"{text} [1].", [Source(text, doc=doc)], Rules("en", support=False)).check == "voice"


def test_an_answer_may_give_a_saving_but_no_price():
    assert answer_states_fee(Tokens("The audit costs £4,500.", "en"), service=False)
    assert not answer_states_fee(Tokens("She cut the bill to £900 a day.", "en"), service=False)
