import random
from re import _parser

import pytest

from records.languages import language, languages
from records.languages.file_format import PATTERNS, SPACED_PATTERNS, kind_of
from records.text.pattern_syntax import PatternError
from records.text.patterns import compile_phrases, phrases, spaced
from records.text.tokens import Tokens
from records.text.words import words
from tests.work import never_hanging


def verdicts(pattern, text, lang="en"):
    """Whether the refusals find it, and whether the gate does."""
    compiled = compile_phrases([pattern], lang)
    return bool(compiled.search(spaced(text))), bool(Tokens(text, lang).search(compiled))


@pytest.mark.parametrize(
    ("lang", "pattern", "found", "missed"),
    [
        ("en", "is (not)? available", "he is available", "he is never available"),
        ("en", "is not available", "he is not available", "he is available"),
        ("en", "(will|shall) deliver", "he will deliver", "he will go"),
        ("en", "(will|shall deliver)", "he will go", "he shall go"),
        ("en", "don't know", "I don’t know", "I do know"),
        ("en", "un*able", "unavailable", "unavailability"),
        ("en", "b2b", "a B2B shop", "b2c"),
        ("en", "will ~ your", "will soon fix your", "will, soon, fix your"),
        ("en", "will ~~ your", "will, soon, fix your", "will a b c d e your"),
        ("en", "^write", "Well then; please write", "did she write"),
        ("en", "^^no $$", "No.", "Well, no."),
        ("en", "age $", "her age", "her age group"),
        ("en", "a _ poem", "a short poem", "a, poem"),
        ("en", "(?<!case )studies", "her studies", "case studies"),
        ("en", "¤ # !(%)", "€1,200", "1,200"),
        ("ar", "+دكتوراه", "بالدكتوراه", "مدكتوراه"),
        ("zh", "保证 ~ 完成", "保证用 Kubernetes 按时完成", "保证，完成"),
        ("zh", "EUR", "五十 EUR", "用 neural 网络"),
    ],
)
def test_a_symbol_means_the_same_to_the_refusals_and_the_gate(lang, pattern, found, missed):
    assert verdicts(pattern, found, lang) == (True, True)
    assert verdicts(pattern, missed, lang) == (False, False)


@pytest.mark.parametrize(
    ("pattern", "advice"),
    [
        ("will|shall deliver", "how far"),
        ("is (not) available", "optional"),
        ("(a|b", "never closed"),
        ("a)", "never opened"),
        ("(a|) b", "empty"),
        ("(a)? ~", "any text"),
        ("a ?", "must follow"),
        ("{nobody} fee", "phrases.lists"),
        (r"\w+", "not part of the syntax"),
        ("a.b", "not part of the syntax"),
        ("[z-a]", "ranges"),
    ],
)
def test_a_pattern_that_could_be_misread_is_an_error(pattern, advice):
    with pytest.raises(PatternError, match=advice):
        compile_phrases([pattern], "en")


def test_random_patterns_get_one_verdict_on_random_texts():
    rng, found = random.Random(11), 0
    parts = ["red", "(red|big cat)", "(big)?", "ca*", "*at", "cats?", "_", "~", "~~", "#", "!(cat)", "$", "%"]
    for _ in range(400):
        pattern = rng.choice(["", "^", "^^"]) + " ".join([rng.choice(parts[:2]), *rng.choices(parts, k=2)])
        for _ in range(5):
            said = rng.choices(["Red", "big", "cat", "cats,", "big-cat", "red;", "۱۲", "3.5%", "please"], k=5)
            refusals, gate = verdicts(pattern, text := " ".join([*said, "red."]))
            assert refusals == gate, (pattern, text)
            found += gate
    assert 100 < found < 1900


def test_any_string_is_compiled_or_refused_with_advice():
    rng, compiled = random.Random(12), 0
    pieces = [*"()|?*~^$_!#[]{}+-,\\. ", "a", "bc", "ـ", "！", "{his}", "(a|b)", "(?<!a )", "[ab]", "[ـ]", "[a-é]"]
    for _ in range(6000):
        try:
            compile_phrases(["".join(rng.choices(pieces, k=rng.randint(1, 5)))], rng.choice(["en", "ar", "zh"]))
            compiled += 1
        except PatternError:
            pass
    assert compiled > 300


def test_the_gate_gets_the_tokens_of_each_match_even_when_they_touch():
    text = Tokens("Not, not not big; 不不可", "en")
    assert text.search(compile_phrases(["not (big)?"], "en")) == [(0, 1), (2, 3), (3, 5)]
    assert text.search(compile_phrases(["不"], "zh")) == [(6, 7), (7, 8)]
    assert Tokens("共 40,000 条", "zh").find("claims", "clause_breaks") == []


def test_questions_the_gate_and_search_cut_words_at_the_same_places():
    rng = random.Random(13)
    for _ in range(300):
        said = rng.choices(["École", "किताबें", "مــدلِ", "Йод", "۴۸", "Straße", "数"], k=4)
        text = "".join(word + rng.choice([" ", "-", "’ ", "\u200c", ", ", " (", "_"]) + " " for word in said)
        cut = [token for token in Tokens(text, "en").folded if token[0].isalnum()]
        assert words(text) == cut
        assert spaced(text).replace("数", " 数 ").replace(",", "").split() == cut


def repetitions(node):
    """The upper bound of each repetition that can backtrack, in a parsed expression."""
    if isinstance(node, tuple) and any(node[0] is kind for kind in (_parser.MAX_REPEAT, _parser.MIN_REPEAT)):
        yield node[1][1]
    if isinstance(node, tuple | list | _parser.SubPattern):
        for child in node:
            yield from repetitions(child)


@pytest.mark.parametrize("lang", languages())
def test_no_pattern_backtracks_without_a_bound(lang):
    tables = language(lang).tables
    keys = [(table, key) for table in tables for key in tables[table]]
    compiled = [phrases(lang, *key) for key in keys if kind_of(*key) in (PATTERNS, SPACED_PATTERNS)]
    question = tables["examples"]["terms"].split("\n")[0]
    assert max(most for pattern in compiled for most in repetitions(_parser.parse(pattern.pattern))) <= 40
    line = spaced(f"{question} " * 160 + question[0] * 3200 + " " + "1." * 3200)
    with never_hanging():
        for pattern in compiled:
            pattern.findall(line)
