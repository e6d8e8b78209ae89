"""The small pattern language of the language files, and the form of text that it is matched against.

Every repetition is bounded or possessive, so matching takes linear time. docs/refusals.md lists the syntax.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate

import regex

from records.languages import language
from records.text.words import normalise

OWNER = "@"  # stands for the owner's name in a spaced-out text
_TOKEN = regex.compile(
    r"(?P<word>\p{Han}++|[[\p{L}\p{M}]--\p{Han}]++|[0-9]++(?:[.,٫٬][0-9]++)*+)|(?P<money>\p{Sc})|(?P<share>[%٪])"
    r"|(?P<sign>[×÷=]|(?<=[0-9x)] ?)[+*^](?= ?[0-9x(]))|(?P<pause>[,;:!?¿¡،؛؟。、।|(){}]|\.(?![a-z]))",
    regex.V1,
)
_SYMBOLS = {"money": "¤", "share": "%", "sign": "=", "pause": ","}
_HAN_GAP = regex.compile(r"(?<=\p{Han}) (?=\p{Han})")
_SYNTAX = re.compile(r" ?~ ?| ?_| ?!\(|\(\?<?!|\{\w+\}|\[[^\]]+\]|(?<=\?<!)[^)]+|\$\$|.")
_BREAK = "(?: |(?<= ))"
_EDGE = "(?:(?= )|(?<= ))"
_ANYWHERE = {" ": " ?+", "#": "[0-9][0-9.]*+", "$": " ?+(?=,)", "$$": r" ?+(?=, \Z)"}
_NOTHING = "(?!)"


def spaced(text: str) -> str:
    """Normalised words between single spaces, with a comma for each pause and one at either end."""
    tokens = [","]
    for found in _TOKEN.finditer(normalise(text)):
        token = _SYMBOLS.get(found.lastgroup or "") or found[0]
        if token[0].isdigit():
            token = re.sub("[,٫٬]", ".", token)
        if token != "," or tokens[-1] != ",":
            tokens.append(token)
    return _HAN_GAP.sub("", f" {' '.join(tokens if tokens[-1] == ',' else [*tokens, ','])} ")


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


def _clitic(lang: str) -> str:
    clitics = normalise(language(lang).table("phrases").get("clitics", "")).split()
    return f"(?:{'|'.join(clitics)})?" if clitics else ""


def _translate(pattern: str, lang: str) -> str:
    unspaced, lists = _unspaced(lang), language(lang).table("phrases").get("lists", {})
    boundary, edge = (" ?+", "") if unspaced else (_BREAK, _EDGE)
    pattern = normalise(pattern)
    parts, closers = [], []
    for found in _SYNTAX.finditer(pattern):
        token = found[0].strip() or " "
        if token == "!(":
            closers.append(f"){edge})")
            parts.append(f"{boundary}(?!(?:")
        elif token.startswith("("):
            closers.append(")")
            parts.append("(?:" if token == "(" else token)
        elif token == ")":
            parts.append(closers.pop())
        elif token == "~":
            parts.append("[^,]{0,9}?" if unspaced else f"{_BREAK}(?:[^ ]++ ){{0,4}}?")
        elif token == "_":
            parts.append("[^,]" if unspaced else f"(?:{_BREAK}[^ ,]++)")
        elif token == "*":
            leading = pattern[found.start() - 1 : found.start()] in ("", " ", "(", "|", "^")
            parts.append("[^ ]{0,20}?" if leading else "[^ ]*+")
        elif token == "^":
            opener = _translate(lists["opener"], lang) if "opener" in lists else _NOTHING
            parts.append(f"(?<=, )(?:(?:{opener}){boundary}){{0,3}}{_clitic(lang)}")
        elif token.startswith("{"):
            parts.append(f"(?:{_translate(lists[token[1:-1]], lang)})")
        else:
            parts.append(_ANYWHERE.get(token, found[0]))
    return "".join(parts)


def _outside_groups(pattern: str) -> str:
    depths = accumulate((letter == "(") - (letter == ")") for letter in pattern)
    return "".join(letter for letter, depth in zip(pattern, depths, strict=True) if not depth)


def compile_phrases(patterns: Iterable[str], lang: str) -> re.Pattern[str]:
    """One expression that finds any of the patterns, as whole words, in a spaced-out text."""
    loose, opening = [], []
    for pattern in filter(None, map(str.strip, patterns)):
        if pattern.startswith("^") and "|" not in _outside_groups(pattern):
            opening.append(pattern[1:])
        else:
            loose.append(pattern)
    if opening:
        loose.append(f"^({'|'.join(opening)})")
    body = "|".join(_translate(pattern, lang) for pattern in loose) or _NOTHING
    return re.compile(body if _unspaced(lang) else f" {_clitic(lang)}(?:{body}){_EDGE}")


@cache
def phrases(lang: str, table: str, key: str) -> re.Pattern[str]:
    """The patterns under a key of the language's file, one a line."""
    return compile_phrases(language(lang).table(table).get(key, "").splitlines(), lang)
