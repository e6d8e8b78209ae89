"""The compiler of the language files' patterns, and the spaced-out form of a question that they are matched against.

The gate matches the same expressions through `Tokens`. Every repetition is bounded or possessive, so matching takes
linear time. docs/languages.md describes the syntax.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

import regex

from records.languages import language
from records.languages.file_format import WORDS, kind_of
from records.text.pattern_syntax import Checker, is_word, lines, symbols
from records.text.tokenizer import QUESTION_TOKEN, UNSPACED
from records.text.words import normalise

OWNER = "@"  # stands for the owner's name in a spaced-out text
_GAP_WORDS, _GAP_CHARACTERS = 4, 9  # how far `~` reaches, with and without spaces between words
_STAR_LETTERS = 40  # how far `*` reaches when the word goes on after it

_FOLDED_MARKS = {
    **dict.fromkeys(".,;:!?¿¡،؛؟。、।|(){}", ","),
    **dict.fromkeys("%٪", "%"),
    **dict.fromkeys("×÷=+*^", "="),
    **dict.fromkeys("/—–", ""),
}
_CURRENCY = regex.compile(r"\p{Sc}")
_UNSPACED_GAP = regex.compile(f"(?<={UNSPACED}) (?={UNSPACED})")

_BREAK = "(?: |(?<= ))"
_EDGE = "(?:(?= )|(?<= ))"
_LATIN_EDGE = "(?!(?<=[!-~])[!-~])"  # among unspaced characters, only Latin words and numbers have edges
_PAUSES = ",.;:!?()|"
_NOTHING = "(?!)"
_COMMON = {
    **dict.fromkeys(" -'", " ?+"),
    "(": "(?:",
    "#": "(?:[0-9][0-9.,٫٬']*+)",
    ",": f"[{_PAUSES}]",
    "¤": "[$¢-¥₠-⃀]",
    "^^": r"(?:(?<=\A )|(?<=\A , ))",
    "$": rf" ?+(?=[{_PAUSES}]|\Z)",
    "$$": rf" ?+(?=(?:[{_PAUSES}/—] )*+\Z)",
}
_WITH_SPACES = _COMMON | {
    "_": f"(?:{_BREAK}[^ {_PAUSES}]++)",
    "~": f"{_BREAK}(?:[^ ,;:.]++ ){{0,{_GAP_WORDS}}}?",
    "~~": f"{_BREAK}(?:[^ ]++ ){{0,{_GAP_WORDS}}}?",
    "*": "[^ ]*+",
    "*…": f"[^ ]{{0,{_STAR_LETTERS}}}?",
}
_WITHOUT_SPACES = _COMMON | {
    "_": f"(?: ?+(?:[a-z0-9][!-~]*+|[^ {_PAUSES}]) ?+)",
    "~": f" ?+(?:(?:[a-z0-9][!-~]*+|[^ ,;:.]) ?+){{0,{_GAP_CHARACTERS}}}?",
    "~~": f" ?+(?:(?:[a-z0-9][!-~]*+|[^ ]) ?+){{0,{_GAP_CHARACTERS}}}?",
    "*": "[a-z]*+",
    "*…": f"[a-z]{{0,{_STAR_LETTERS}}}?",
}


def _spaced_token(found: regex.Match[str]) -> str:
    token = found[0]
    if token == "." and "a" <= found.string[found.end() : found.end() + 1] <= "z":
        return ""  # "node.js" holds no pause
    if token in _FOLDED_MARKS:
        return _FOLDED_MARKS[token]
    if token[0].isdigit():
        return re.sub("[,٫٬،']", ".", token)
    return "¤" if _CURRENCY.match(token) else token.rstrip("+#")


def spaced(text: str) -> str:
    """Normalised tokens between single spaces, with a comma for each pause and one at either end."""
    tokens = [","]
    for token in map(_spaced_token, QUESTION_TOKEN.finditer(normalise(text))):
        if token and (token != "," or tokens[-1] != ","):
            tokens.append(token)
    return _UNSPACED_GAP.sub("", f" {' '.join(tokens if tokens[-1] == ',' else [*tokens, ','])} ")


@cache
def _detached_affixes(lang: str) -> re.Pattern[str] | None:
    rules = language(lang).table("phrases")
    prefixes, suffixes = (normalise(rules.get(key, "")).split() for key in ("joined_prefixes", "joined_suffixes"))
    gaps = [f"(?<= {prefix}) (?!,)" for prefix in prefixes] + [f"(?<!,) (?={suffix} )" for suffix in suffixes]
    return re.compile(f"(?= )(?:{'|'.join(gaps)})") if gaps else None


def joined(text: str, lang: str) -> str:
    """A spaced-out text with the language's affixes attached, whether they were typed apart or not."""
    gaps = _detached_affixes(lang)
    return gaps.sub("", text) if gaps else text


@cache
def _letters(lang: str) -> regex.Pattern[str]:
    found = language(lang)
    return regex.compile(rf"\p{{{found.script}}}" + ("|[a-z]" if found.table("phrases").get("romanised") else ""))


def may_be_in(text: str, lang: str) -> bool:
    return _letters(lang).search(text) is not None


def _unspaced(lang: str) -> bool:
    return bool(language(lang).table("text")["segmenter"] != "spaces")


def _lists(lang: str) -> dict[str, str]:
    return dict(language(lang).table("phrases").get("lists", {}))


@cache
def _optional(lang: str, table: str, key: str) -> str:
    """Any one of a key's words, or none."""
    found = sorted(normalise(language(lang).table(table).get(key, "")).split(), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, found))})?" if found else ""


@cache
def _named(name: str, lang: str) -> str:
    return f"(?:{'|'.join(_translate(line, lang) for line in lines(_lists(lang)[name]))})"


@lru_cache(maxsize=4096)
def _word(word: str) -> str:
    """A text has a break wherever the script changes or digits start, as in "b2b"."""
    if word.isascii() and word.isalpha():
        return word
    return _UNSPACED_GAP.sub("", " ".join(QUESTION_TOKEN.findall(word)) or word).replace(" ", " ?+")


def _one_of(characters: str) -> str:
    members = (
        f"{re.escape(member[0])}-{re.escape(member[2])}" if member[1:] else re.escape(normalise(member))
        for member in re.findall(".-.|.", characters)
    )
    return f"[{inside}]" if (inside := "".join(members)) else _NOTHING


def _clause_start(lang: str) -> str:
    opener = _named("opener", lang) if "opener" in _lists(lang) else _NOTHING
    start = rf"(?:(?<=[{_PAUSES}] )|(?<=\A )(?!,))"
    return f"{start}(?:{opener}{' ?+' if _unspaced(lang) else _BREAK}){{0,3}}{_optional(lang, 'phrases', 'clitics')}"


def _prefix(lang: str) -> str:
    prefixes = _optional(lang, "affixes", "prefixes")
    return f"(?<= ){prefixes}?" if prefixes else ""


def _translate(pattern: str, lang: str) -> str:
    unspaced = _unspaced(lang)
    meanings, boundary, edge = (_WITHOUT_SPACES, " ?+", _LATIN_EDGE) if unspaced else (_WITH_SPACES, _BREAK, _EDGE)
    found = symbols(pattern.replace("’", "'"))
    parts, closers = [], []
    for symbol, following in zip(found, [*found[1:], " "], strict=True):
        if symbol == "(":
            closers.append(")")
        if symbol == "*" and (following[0] in "([{" or is_word(following)):
            parts.append(meanings["*…"])
        elif symbol in meanings:
            parts.append(meanings[symbol])
        elif symbol == "!(":
            closers.append(f"){edge})")
            parts.append(f"{boundary}(?!(?:")
        elif symbol == ")":
            parts.append(closers.pop())
        elif symbol == "^":
            parts.append(_clause_start(lang))
        elif symbol == "+":
            parts.append(_prefix(lang))
        elif symbol[0] == "{":
            parts.append(_named(symbol[1:-1], lang))
        elif symbol[0] == "[":
            parts.append(_one_of(symbol[1:-1]))
        elif is_word(symbol):
            parts.append(" ?+".join(map(_word, normalise(symbol).split())) or "(?:)")
        else:
            parts.append(normalise(symbol))
    return "".join(parts)


def _whole_words(sources: Iterable[str], lang: str) -> re.Pattern[str]:
    body = "|".join(sources) or _NOTHING
    if _unspaced(lang):
        return re.compile(f"{_LATIN_EDGE}(?:{body}){_LATIN_EDGE}")
    return re.compile(f" {_optional(lang, 'phrases', 'clitics')}(?:{body}){_EDGE}")


def _compile(patterns: list[str], lang: str) -> re.Pattern[str]:
    # The patterns that open a clause share one search for its start, which is the costly part.
    opening = [pattern for pattern in patterns if pattern.startswith("^") and not pattern.startswith("^^")]
    loose = [pattern for pattern in patterns if pattern not in opening]
    if opening:
        loose.append(f"^({'|'.join(pattern[1:] for pattern in opening)})")
    return _whole_words((_translate(pattern, lang) for pattern in loose), lang)


def compile_phrases(patterns: Iterable[str], lang: str) -> re.Pattern[str]:
    """One expression that finds any of the patterns, in `spaced` text or in `Tokens`. Raises PatternError."""
    found, checker = lines("\n".join(patterns)), Checker(_lists(lang))
    for pattern in found:
        checker.check(pattern)
    return _compile(found, lang)


def compile_literals(texts: Iterable[str], lang: str) -> re.Pattern[str]:
    """One expression for plain phrases, each a row of folded tokens between spaces, with or without a prefix."""
    longest_first = sorted(texts, key=len, reverse=True)
    return _whole_words((_prefix(lang) + re.escape(_UNSPACED_GAP.sub("", text)) for text in longest_first), lang)


@cache
def phrases(lang: str, table: str, key: str) -> re.Pattern[str]:
    """The patterns, or the plain words, under a key of the language's file."""
    value = language(lang).table(table).get(key, "")
    if kind_of(table, key) is WORDS:
        return compile_literals(normalise(value).split(), lang)
    return _compile(lines(value), lang)
