"""Converts a language file of the first format, which had one pattern syntax for questions and another for the gate.

    python -m records.languages.first_format records/languages/it.toml

The file is rewritten in place, comments and order kept, and the original stays beside it with `.old` added.
"""

import argparse
import re
import textwrap
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from records.languages import FALLBACK, FOLDER, load
from records.languages.file_format import (
    FORMAT,
    NAMED_PATTERN,
    PATTERNS,
    REGEX_REFERENCE,
    SPACED_PATTERNS,
    LanguageFileError,
    kind_of,
)
from records.text.pattern_syntax import is_ambiguous, is_word, lines

_WIDTH = 116
_NAME = re.compile(r"\s*(?:\[([\w.]+)\]|([\w-]+)\s*=)")
_LATIN_END = re.compile(r"(?<=[a-z])(?=[|)]|$)")
_PLACES = {"~": "~", "^": "^^", "$": "$$"}


def question_pattern(old: str, unspaced: bool) -> str:
    """A pattern for questions: brackets around a bare `a|b c`, none around one choice, and `~` that crossed pauses."""
    # Among unspaced characters, a Latin word used to match the start of a longer one too.
    new = list(_LATIN_END.sub("*", old.replace("[^,]", "_")) if unspaced else old.replace("~", "~~"))
    opened: list[tuple[int, bool]] = []  # where each open bracket stands, and whether it must stay
    for at, sign in enumerate(new):
        if sign == "(":
            opened.append((at, new[at - 1 : at] == ["!"] or new[at + 1 : at + 2] == ["?"]))
        elif sign == "|" and opened:
            opened[-1] = (opened[-1][0], True)
        elif sign == ")" and opened:
            start, stays = opened.pop()
            if not stays and new[at + 1 : at + 2] != ["?"]:
                new[start] = new[at] = ""
    pattern = "".join(new)
    return f"({pattern})" if is_ambiguous(pattern) else pattern


def _choice(old: str, unspaced: bool) -> str:
    if old == "*":
        return "_|,"
    plain = old.rstrip("*") if unspaced and not old.isascii() else old
    return "".join(" " if sign == "_" else sign if is_word(sign) or sign in "*#%'-" else f"[{sign}]" for sign in plain)


def _choices(old: Iterable[str], unspaced: bool) -> list[str]:
    """The longest choice used to win, and now the first does. So a phrase moves ahead of any that it starts with."""
    ordered: list[str] = []
    for choice in dict.fromkeys(_choice(choice, unspaced) for choice in old):
        starts = (at for at, other in enumerate(ordered) if _continues(choice, other, unspaced))
        ordered.insert(next(starts, len(ordered)), choice)
    return ordered


def _continues(longer: str, shorter: str, unspaced: bool) -> bool:
    start = re.escape(shorter).replace(r"\*", "[^ ]*")
    return re.match(start + ("." if unspaced else r"[ '\u200c-]"), longer, re.IGNORECASE) is not None


def _slot(old: str, unspaced: bool, prefix: str) -> str:
    if old in _PLACES:
        return _PLACES[old]
    optional = old.startswith("(")
    body = "|".join(_choices(old.strip("()").split("|"), unspaced))
    if optional:
        return f"({prefix}({body}))?" if prefix and "|" in body else f"({prefix}{body})?"
    return f"{prefix}({body})" if "|" in body else prefix + body


def gate_patterns(old: Iterable[str], unspaced: bool, prefixed: bool) -> list[str]:
    """The gate's patterns, in the order in which they used to be tried: those with most parts first."""
    prefix = "+" if prefixed else ""
    slots = sorted((pattern.split() for pattern in old if pattern.strip()), key=len, reverse=True)
    new = [" ".join(_slot(slot, unspaced, prefix) for slot in row).replace("^^ ", "^^") for row in slots if row[1:]]
    singles = (choice for row in slots if not row[1:] for choice in row[0].split("|") if choice)
    packed = " ".join(choice.replace(" ", "\0") for choice in _choices(singles, unspaced))
    for line in textwrap.wrap(packed, _WIDTH, break_long_words=False, break_on_hyphens=False):
        body = line.replace(" ", "|").replace("\0", " ")
        bracketed = " " in line and (prefix or is_ambiguous(body))
        new.append(f"{prefix}({body})" if bracketed else prefix + body)
    return new


def _written(key: str, patterns: list[str]) -> str:
    escaped = [pattern.replace("\\", "\\\\").replace('"', '\\"') for pattern in patterns]
    return f'{key} = "{"".join(escaped)}"\n' if len(escaped) < 2 else "\n".join([f'{key} = """', *escaped, '"""\n'])


def _statements(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each heading, comment or key of a TOML text as it was written, with its value."""
    held = ""
    for line in text.splitlines(keepends=True):
        held += line
        try:
            value = tomllib.loads(held)
        except tomllib.TOMLDecodeError:  # the value goes on in the next line
            continue
        yield held, value
        held = ""


def converted(text: str) -> str:
    file = tomllib.loads(text)
    unspaced = file.get("text", {}).get("segmenter", "spaces") != "spaces"
    prefixed = bool(file.get("affixes", {}).get("prefixes"))
    new, table = [], ""
    for written, parsed in _statements(text):
        name = _NAME.match(written)
        if name and name[1]:
            written = written if table else f"format = {FORMAT}\n\n{written}"
            table = name[1]
        elif name:
            key, kind, value = name[2], kind_of(table, name[2]), parsed[name[2]]
            if kind is PATTERNS:
                old = value.split() if isinstance(value, str) else value
                written = _written(key, gate_patterns(old, unspaced, prefixed))
            elif kind in (SPACED_PATTERNS, NAMED_PATTERN):
                written = _written(key, [question_pattern(line, unspaced) for line in lines(value)])
            elif table == "first_person":
                written = REGEX_REFERENCE.sub(r"{\1_regex}", written.replace(key, f"{key}_regex", 1))
            elif (table, key) == ("recognition", "words"):
                written = ""
        new.append(written)
    return "".join(new)


def main() -> None:
    parser = argparse.ArgumentParser(description="Convert a language file to the current format.")
    parser.add_argument("file", type=Path)
    path = parser.parse_args().file
    try:
        text = path.read_text(encoding="utf-8-sig")
        if "format" not in tomllib.loads(text):
            new = converted(text)
            path.rename(path.with_name(f"{path.name}.old"))
            path.write_text(new, encoding="utf-8")
        load(path, None if path.stem == FALLBACK else load(FOLDER / f"{FALLBACK}.toml"))
    except LanguageFileError as error:
        parser.exit(1, f"This is left to mend by hand:\n{error}\n")
    except (OSError, ValueError) as error:
        parser.exit(1, f"{path}: {error}\n")
    print(f"{path} is in format {FORMAT}.")


if __name__ == "__main__":
    main()
