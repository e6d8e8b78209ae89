import random
import subprocess
import sys

import pytest

from assistant.gate import UNKNOWN_TOKEN, Blocked, Passed, Rules, SentenceStream, Unknown, check, check_answer
from assistant.sources import Source
from records.languages import languages


def outcome(sentence, source, lang="en", **rules):
    """The name of the check that stops the sentence, or None."""
    sources = [source if isinstance(source, Source) else Source(source)]
    verdict = check(sentence, sources, Rules(lang, **{"owner_names": ("Ada Vale",), "support": False} | rules))
    return None if isinstance(verdict, Passed) else getattr(verdict, "check", "unknown")


def test_each_sentence_opens_its_own_passage_and_a_marker_out_of_range_is_withheld():
    sources = [
        Source("It took a year. I wrote its report.", doc="articles/audit"),
        Source("I teach."),
        Source("I led the audit. It was long.", doc="articles/audit"),
    ]
    answer = "She led the audit [3]. She wrote its report [1]. She won a prize [6]."
    first, second, third = (verdict for _, verdict in check_answer(answer, sources, Rules("en")))
    opened = [sources[at.source].text[at.start : at.end] for at in (*first.supports, *second.supports)]
    assert opened == ["I led the audit.", "I wrote its report."]
    assert third.check == "markers"


def test_a_citation_points_at_the_supporting_sentence_across_languages():
    source = Source("I grew up by the sea. I teach statistics to nurses. My dog is old.")
    (support,) = check("Она преподаёт статистику медсёстрам [1].", [source], Rules("ru")).supports
    assert source.text[support.start : support.end] == "I teach statistics to nurses."


@pytest.mark.parametrize("marker", ["[1][2]", "[1, 2]", "[۱، ۲]", "【1】【2】", "[1-2]", "[1], [2]", "([1][2])"])
@pytest.mark.parametrize("shape", ["She trained 48 analysts {}.", "- **She** trained 48 analysts. {}"])
def test_markers_leave_no_trace(marker, shape):
    verdict = check(shape.format(marker), [Source("I teach."), Source("I trained 48 analysts.")], Rules("en"))
    assert verdict.text == "She trained 48 analysts."
    assert [support.source for support in verdict.supports] == [0, 1]


@pytest.mark.parametrize(
    ("lang", "sentence", "stopped"),
    [
        ("fa", "او ۳٬۷۵۰ رکورد داشت [1].", False),
        ("hi", "उनके पास ३,७५० रिकॉर्ड थे [1]।", False),
        ("de", "Es sind 3.750 Datensätze [1].", False),
        ("fr", "Il y a 3 750 notices [1].", False),
        ("en", "There are 750 records [1].", True),
        ("en", "There are 3.75 records [1].", True),
    ],
)
def test_numbers_are_compared_as_values(lang, sentence, stopped):
    assert outcome(sentence, "3,750 records", lang) == ("values" if stopped else None)


@pytest.mark.parametrize(
    ("sentence", "source", "expected"),
    [
        ("She led 8 people [1].", "Lead | Acme | 2021-03 – 2023-08", "values"),
        ("She had 3 clients [1].", "I tuned MobileNetV3 for clients.", "values"),
        ("She began on 15 March 2021 [1].", "Lead | Acme | 2021-03-15 – 2023-08", None),
        ("She began on March 16, 2021 [1].", "Lead | Acme | 2021-03-15 – 2023-08", "values"),
        ("او در ۲۵ اسفند ۱۳۹۹ آغاز کرد [1].", "Lead | Acme | 2021-03-15 – 2023-08", None),
        ("او در مهر ۱۳۹۹ آغاز کرد [1].", "Lead | Acme | 2021-03-15 – 2023-08", "values"),
        ("It saved $400 [1].", "It saved £400.", "values"),
        ("Waste fell by 23% [1].", "Waste fell in 23 shops.", "values"),
        ("Error went from 18% to 31% [1].", "Error went from 31% to 18%.", "values"),
        ("It has two parts: a map and a plan [1].", "It has a map and a plan.", None),
        ("See example.com/a [1].", "See https://www.example.com/a/.", None),
        ("See https://example.com/a [1].", "See https://example.com/about.", "values"),
        ("See https://example.com.evil.org [1].", "See https://example.com.", "values"),
        ("See [the page](https://evil.org) [1].", "See the page.", "values"),
        ("Write to lo@example.com [1].", "Write to hello@example.com.", "values"),
        ("She has a doctorate in physics [1].", "PhD | Statistics | Aldermoor", "names"),
        ("She was awarded a doctorate in statistics [1].", "PhD | Statistics | Aldermoor", None),
        ("Northfield awarded her a doctorate [1].", "PhD | Statistics | Aldermoor", "names"),
        ("She knows JavaScript [1].", "I know Java.", "names"),
        ("She knows Java [1].", "I know JavaScript.", "names"),
        ("She works on ML [1].", "I work on machine learning.", None),
        ("She launched it in the United States [1].", "I ran its US launch.", None),
        ("She teaches in Turkish [1].", "به انگلیسی درس می‌دهم.", "names"),
        ("She met Dr. Marrowby [1].", "با دکتر ماروبی دیدار کردم.", None),
        ("她见过马罗比[1]。", "I met Dr. Marrowby.", None),
        ("She currently teaches [1].", "I teach.", "time"),
        ("She currently teaches [1].", "I now teach.", None),
        ("She sets an availability target of 99.9% [1].", "I set an availability target of 99.9%.", None),
        ("Her library is available on GitHub [1].", "My library is available on GitHub.", None),
        ("She cut the cost to £400 per day [1].", "I cut the cost to £400 per day.", None),
        ("An audit costs £850 [1].", "An audit costs £850.", "voice"),
        ('She wrote "Why I Test" [1].', "Why I test", None),
        ('"I led the team" [1].', "I led the team.", "voice"),
    ],
)
def test_rules(sentence, source, expected):
    assert outcome(sentence, source) == expected


@pytest.mark.parametrize(
    "sentence",
    ["او نظام پیام را ساخت", "این کار یک الگوریتم", "她重视自我学习", "She ran Phase I in the US",
     "It is a copper mine",
     "She tuned I/O", "Así clasificó los últimos tramos", "Ela trabalhou nos hospitais", "Она ездила по Китаю"],
)  # fmt: skip
def test_lookalikes_of_the_first_person_are_innocent(sentence):
    assert outcome(f"{sentence} [1].", sentence) is None


@pytest.mark.parametrize("sentence", ["I built it [1].", "She will start on Monday [1].", "آن را ساختم [1]."])
@pytest.mark.parametrize("lang", ["zh", "de", "ar"])
def test_voice_is_heard_in_an_answer_in_the_wrong_language(sentence, lang):
    assert outcome(sentence, sentence, lang) == "voice"


def test_the_sites_translations_name_what_no_sound_reveals():
    spellings = (("Green Valley Foods", "صنایع غذایی درهٔ سبز"), ("Harrowgate", "هاروگیت"))
    sentence = "او برای صنایع غذایی درهٔ سبز کار کرد [1]."
    assert outcome(sentence, "I worked for Green Valley Foods.", "fa", spellings=spellings) is None
    assert outcome(sentence, "I worked for Harrowgate.", "fa", spellings=spellings) == "names"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Ada doesn't resell software or accept commissions [1].", None),
        ("Ada won't accept commissions [1].", None),
        ("Ada accepts commissions [1].", "support"),
    ],
)
def test_one_not_covers_both_sides_of_an_or(sentence, expected):
    assert outcome(sentence, "I do not resell software or accept commissions.", support=True) == expected


def test_a_title_counts_as_content():
    assert outcome("She built LeafLantern [1].", Source("I built it.", title="LeafLantern")) is None


def test_the_never_say_list_outranks_a_source():
    assert outcome("She led Blue-Heron [1].", "I led Blue Heron.", never_say=("blue heron",)) == "never-say"


@pytest.mark.parametrize(
    ("lang", "answer"),
    [("en", UNKNOWN_TOKEN), ("en", "**Unknown.**"), ("en", "I don’t know [1]."), ("en", "The sources do not say."),
     ("fa", "نمی‌دانم."), ("fa", UNKNOWN_TOKEN), ("ar", "لا أعرف."), ("zh", "我不知道。"), ("hi", "मुझे नहीं पता।"),
     ("es", "No lo sé."), ("pt", "Não sei."), ("ru", "Я не знаю."), ("de", "Das weiß ich nicht."),
     ("fr", "Je ne sais pas.")],
)  # fmt: skip
def test_not_knowing_is_recognised_letter_by_letter(lang, answer):
    stream = SentenceStream(lang)
    (sentence,) = [found for letter in answer for found in stream.feed(letter)] + stream.finish(True)
    assert check(sentence, [Source("I teach.")], Rules(lang)) == Unknown()


def test_without_the_support_check_no_model_is_loaded():
    program = (
        "import sys; from assistant.gate import *; from assistant.sources import Source\n"
        "assert isinstance(check('She keeps bees [1].', [Source('I teach.')], Rules('en', support=False)), Passed)\n"
        "assert not {'ctranslate2', 'sentencepiece'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_any_text_gets_a_verdict():
    chance = random.Random(7)
    pieces = [
        *' .,:|/-%£\n"«»()²½Ⅳ㊀İßǆ\u200c\u0301\ud800\x00',
        *"    ",
        "[1]",
        "[2]",
        "2021-03",
        "۱۴۰۰",
        "9" * 50,
        "1,2",
    ]
    pieces += [
        "million",
        "May",
        "Dr.",
        "not",
        "after",
        "now",
        "a@b.co",
        "http://",
        "هزار",
        "مهر",
        "و",
        "万",
        "点",
        "三月",
    ]
    pieces += ["十", "她", "大学", "सौ", "Нила", "hundert", "Acme", "she", "I", "0", "31", "ﷺ", "٫"]
    for round_ in range(1200):
        sentence, *texts = ("".join(chance.choices(pieces, k=chance.randint(0, 14))) for _ in range(3))
        texts[0] += sentence * chance.randint(0, 1)
        sources = [Source(texts[0], current=False, start="2021-03"), Source(texts[1], title=sentence[:5])]
        rules = Rules(chance.choice([*languages()]), ("Ada Vale",), ((texts[1], "Acme"),), support=round_ % 8 == 0)
        verdict = check(f"{sentence} [1]", sources, rules)
        assert isinstance(verdict, Passed | Blocked | Unknown)
        for support in getattr(verdict, "supports", ()):
            assert 0 <= support.start <= support.end <= len(sources[support.source].text)
