import random
from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from unicode_rbnf import RbnfEngine

from records.languages import language, languages
from records.text.numbers import figures


@pytest.mark.parametrize(
    ("lang", "text", "values"),
    [
        ("en", "2.6 million rows, 86k users and £3bn", "2600000 86000 3000000000"),
        ("en", "a hundred and forty shops, twenty-three per cent", "140 23"),
        ("en", "two and a half million, or six point four", "2500000 6.4"),
        ("en", "between two and three, in 2019, 2020", "2 3 2019 2020"),
        ("en", "one of the tools, used once per second by thousands", ""),
        ("en", "1,23,456 or 1,234.5 in version 2.1.3", "123456 1234.5 2 1 3"),
        ("en", "in 2019 300 came", "2019 300"),
        ("fa", "۸۶ هزار رکورد و ۹۱٫۵ درصد و ۶/۴ مگابایت", "86000 91.5 6.4"),
        ("fa", "دو میلیون و سیصد هزار نفر، نه بیشتر", "2300000"),
        ("fa", "نه ساعت و ۳،۷۵۰ رکورد", "9 3750"),
        ("ar", "٣٬٧٥٠ سجلًا وخمسة وعشرين مهندسًا بنسبة 23 في المائة", "3750 25 23"),
        ("ar", "بثلاثة آلاف", "3000"),
        ("zh", "8.6万条，一百零五家，二〇二一年，百分之二十三", "86000 105 2021 23"),
        ("zh", "1万2千人，六点四，十分钟", "12000 6.4 10"),
        ("zh", "一个十分重要的零售项目，千万不要统一", ""),
        ("hi", "डेढ़ लाख और ८६ हज़ार", "150000 86000"),
        ("es", "2,6 millones, 1.200 y el veintitrés por ciento", "2600000 1200 23"),
        ("pt", "duas mil e trezentas palavras", "2300"),
        ("ru", "86 000 записей, семью инженерами, 2,6 млн, ста сорока", "86000 2600000 140"),
        ("de", "3.750 und 3.5 und 3,75, zweihundertvierzig im Jahrhundert", "3750 3.5 3.75 240"),
        ("fr", "3\u202f750 et quatre-vingt-dix-sept, un outil neuf", "3750 97"),
    ],
)
def test_figures(lang, text, values):
    assert figures(text, lang) == set(map(Decimal, values.split()))


@pytest.mark.parametrize("lang", languages())
def test_a_number_is_read_back_however_its_language_writes_it(lang):
    chance, speller = random.Random(lang), RbnfEngine.for_language(lang)
    for _ in range(150):
        number = chance.randrange(11, 10 ** chance.randint(2, 6))
        assert figures(speller.format_number(number).text, lang) == {number}
        value = Decimal(number).scaleb(-chance.randint(0, 2))
        written = format_decimal(value, locale=language(lang).locale)
        assert figures(written.translate(str.maketrans("0123456789", language(lang).digits)), lang) == {value}
