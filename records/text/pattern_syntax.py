"""The one syntax of the language files' patterns: its symbols, and what makes a pattern malformed.

docs/languages.md describes the syntax, and records.text.patterns compiles it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import regex

_LETTERS = r"\p{L}\p{M}\p{N}\p{Cf}"
_SYMBOL = regex.compile(
    rf"[{_LETTERS}]+| ?(?:~~?|_|!\() ?(?<!_ )|\(\?<![{_LETTERS}]+ ?\)|\{{\w+\}}|\[[^\[\]]+\]|\^\^|\$\$|.", regex.DOTALL
)
_WORD = regex.compile(f"[{_LETTERS}]")
_RANGE = regex.compile(r"(.)-(.)")
_NO_RANGE = regex.compile(r"[^\s\\^-]*")
_MARK = regex.compile(f"[^{_LETTERS}-]")
_SIGNS = frozenset("@#¤%=,_")
_POSITIONS = frozenset(["~", "~~", "^", "^^", "$", "$$", " ", "-", "'", "’", "+", "*"])
_BETWEEN_WORDS = frozenset([" ", "~", "~~", "^", "^^", "$", "$$", "_", "!(", "+"])


class PatternError(ValueError):
    """The message says what to write instead."""


def lines(value: str) -> list[str]:
    """The patterns of a key, which holds one a line."""
    return [" ".join(line.split()) for line in value.splitlines() if line.strip()]


def symbols(pattern: str) -> list[str]:
    """A pattern's words and signs. `~`, `_` and `!(` bring their own word break, so they absorb a space."""
    return [symbol.strip() or " " for symbol in _SYMBOL.findall(pattern)]


def is_word(symbol: str) -> bool:
    return _WORD.match(symbol) is not None


def _outside_brackets(found: list[str]) -> Iterator[str]:
    depth = 0
    for symbol in found:
        if not depth:
            yield symbol
        depth += (symbol in ("(", "!(")) - (symbol == ")")


def is_ambiguous(pattern: str) -> bool:
    """Whether a reader could take the pattern in two ways, as `will|shall deliver`."""
    outside = set(_outside_brackets(symbols(pattern))) if "|" in pattern else set()
    return "|" in outside and not outside.isdisjoint(_BETWEEN_WORDS)


@dataclass
class _Group:
    opener: str
    choices: int = 1
    written: bool = False  # the current choice has a symbol
    needs_text: bool = False  # the current choice cannot match an empty text
    may_be_empty: bool = False  # an earlier choice can

    def end_choice(self) -> None:
        if not self.written:
            raise PatternError("A choice is empty. An optional part is written `(word)?`.")
        self.may_be_empty |= not self.needs_text
        self.written = self.needs_text = False


def _check_class(symbol: str, marks: bool) -> None:
    inside = symbol[1:-1]
    misordered = any(first > last or first.isupper() for first, last in _RANGE.findall(inside))
    if misordered or not _NO_RANGE.fullmatch(_RANGE.sub("", inside)):
        raise PatternError(f"`{symbol}` may hold only single characters and lower-case ranges, as in `[abc1-9]`.")
    if not marks and _MARK.search(inside):
        raise PatternError(f"`{symbol}` cannot match here. Write `,` for any pause and `¤` for any currency sign.")


class Checker:
    """Checks the patterns of one language, whose `phrases.lists` are `lists`."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._lists = lists
        self._needs_text: dict[str, bool | None] = {}  # of each list; None while it is being read

    def check(self, pattern: str, *, marks: bool = True) -> None:
        """Raises PatternError. Without `marks`, the pattern is for a text whose punctuation is folded."""
        if not self._read(pattern, marks):
            raise PatternError("Every part is optional, so it would match any text.")

    def check_list(self, name: str) -> bool:
        """Raises PatternError, or tells whether the list needs some text to match."""
        if name not in self._lists:
            raise PatternError(f"`{{{name}}}` is not in [phrases.lists].")
        if name not in self._needs_text:
            self._needs_text[name] = None
            try:
                self._needs_text[name] = min(self._read(line, False) for line in lines(self._lists[name]) or [""])
            except PatternError:
                del self._needs_text[name]
                raise
        if (needs_text := self._needs_text[name]) is None:
            raise PatternError(f"`{{{name}}}` contains itself.")
        return needs_text

    def _read(self, pattern: str, marks: bool) -> bool:
        if is_ambiguous(pattern):
            raise PatternError(
                "Brackets must show how far `|` reaches: `(a|b) c` is either word and then c; `(a|b c)` is a, or b c."
            )
        groups, found = [_Group("")], symbols(pattern)
        may_be_optional = False
        for symbol, following in zip(found, [*found[1:], ""], strict=False):
            group, needs_text = groups[-1], False
            if symbol == "?":
                if not may_be_optional:
                    raise PatternError("`?` must follow a letter, a sign, a list or a closing bracket.")
            elif symbol == "|":
                group.end_choice()
                group.choices += 1
            elif symbol in ("(", "!("):
                groups.append(_Group(symbol))
            elif symbol == ")":
                needs_text = _close(groups, following)
            else:
                needs_text = self._takes_text(symbol, marks)
            if symbol not in ("|", "(", "!("):
                groups[-1].written |= symbol != " "
                groups[-1].needs_text |= needs_text and (following != "?" or (len(symbol) > 1 and is_word(symbol)))
            may_be_optional = needs_text or symbol[0] == "{" or (symbol == ")" and group.opener == "(")
        if len(groups) > 1:
            raise PatternError("A bracket is never closed.")
        groups[0].end_choice()
        return not groups[0].may_be_empty

    def _takes_text(self, symbol: str, marks: bool) -> bool:
        if symbol == "^" and "opener" in self._lists:
            self.check_list("opener")
        if symbol in _POSITIONS or symbol.startswith("(?<!"):
            return False
        if symbol in _SIGNS or is_word(symbol):
            return True
        if len(symbol) == 1:
            raise PatternError(f"`{symbol}` is not part of the syntax. A punctuation mark is written as `[.]` is.")
        if symbol[0] == "{":
            return self.check_list(symbol[1:-1])
        _check_class(symbol, marks)
        return True


def _close(groups: list[_Group], following: str) -> bool:
    if len(groups) == 1:
        raise PatternError("A bracket is closed that was never opened.")
    group = groups.pop()
    group.end_choice()
    if group.opener == "(" and group.choices == 1 and following != "?":
        raise PatternError("Brackets around one choice do nothing. Write `(word)?` if it is optional, or drop them.")
    return group.opener == "(" and not group.may_be_empty
