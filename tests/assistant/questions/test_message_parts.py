import random

import pytest

from assistant.questions import Context, read
from assistant.questions.message_parts import after_greeting, halves, sentences
from records.languages import languages

PIECES = [
    "hi",
    "and",
    " ",
    " ",
    ",",
    "?",
    "\n- ",
    "C++",
    "2019",
    "Go",
    "و",
    "سلام",
    "还有",
    "。",
    "और",
    "x",
    "@",
    "#",
    "§",
]


@pytest.mark.parametrize(
    ("text", "lang", "second"),
    [
        ("where is she and what is her mail", "en", "and what"),
        ("她在哪还有邮箱是什么", "zh", "还有"),
        ("کجاست و چی بلده", "fa", "و چی"),
    ],
)
def test_a_sentence_comes_apart_at_its_joining_word(text, lang, second):
    assert next(halves(text, lang))[1].startswith(second)


def test_any_message_is_read_and_its_parts_lose_no_letter():
    def letters(*texts):
        return [letter for text in texts for letter in text if letter.isalnum()]

    chance = random.Random(4)
    for _ in range(300):
        text, lang = "".join(chance.choices(PIECES, k=chance.randint(1, 14))), chance.choice([*languages()])
        assert letters(*sentences(text, lang)) == letters(text)
        assert all(letters(*pair) == letters(text) for pair in halves(text, lang))
        assert text.endswith(after_greeting(text, lang))
        assert read(text, lang, (), Context(), classify=False).lang in languages()
