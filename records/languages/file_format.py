"""Every table and key that a language file may have. A file that departs from it is refused when it is loaded.

To add a table or a key, give it a line in TABLES. A new key of a table that is `LikeEnglish` needs only en.toml.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import regex
import Stemmer

from records.text.pattern_syntax import Checker, lines

FORMAT = 2
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "last", "next_to_last")
REGEX_REFERENCE = re.compile(r"(?<!\\p)\{([a-z_]+)\}")
_PLACEHOLDER = re.compile(r"\{\w*\}")
_NUMBER_ENTRY = re.compile(r"[^=]+=[0-9]+(?:\.[0-9]+)?(?:e[0-9]+)?")


class LanguageFileError(ValueError):
    """Names the file, and the key of each fault."""


@dataclass(frozen=True)
class Entry:
    """A key's value, with what it is checked against."""

    key: str
    value: Any
    table: Mapping[str, Any]
    english: Any  # the value of the same key in English, if any
    patterns: Checker

    def items(self) -> list[str]:
        return self.value.split() if isinstance(self.value, str) else list(self.value)


@dataclass(frozen=True)
class Kind:
    name: str  # completes "It must be …"
    types: tuple[type, ...] = (str,)
    check: Callable[[Entry], object] = lambda entry: None  # raises ValueError


@dataclass(frozen=True)
class AnyKey:
    kind: Kind


@dataclass(frozen=True)
class LikeEnglish:
    """The keys that the table has in English."""

    kind: Kind


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _one_of(*allowed: str) -> Kind:
    name = f"one of {', '.join(map(repr, allowed))}"
    return Kind(name, check=lambda entry: _require(entry.value in allowed, f"It must be {name}."))


def _wording(entry: Entry) -> None:
    unknown = set(_PLACEHOLDER.findall(entry.value)) - set(_PLACEHOLDER.findall(entry.english))
    _require(not unknown, f"The English text has no {', '.join(sorted(unknown))}.")


def _patterns(marks: bool) -> Kind:
    def check(entry: Entry) -> None:
        for line in lines(entry.value):
            try:
                entry.patterns.check(line, marks=marks)
            except ValueError as error:
                raise ValueError(f"In `{line}`: {error}") from None

    return Kind("a string of patterns, one a line", check=check)


def _compiles(source: str) -> None:
    try:
        regex.compile(source, cache_pattern=False)
    except regex.error as error:
        raise ValueError(f"In `{source}`: {error}.") from None


def _check_references(table: Mapping[str, Any], path: tuple[str, ...]) -> None:
    for name in REGEX_REFERENCE.findall(str(table[path[-1]]).replace("\\\\", "\\")):
        _require(name in table, f"`{{{name}}}` is not a key of this table.")
        _require(name not in path, f"`{{{name}}}` contains itself.")
        _check_references(table, (*path, name))


def _regexes(entry: Entry) -> None:
    _check_references(entry.table, (entry.key,))
    for source in entry.items():
        if not source.isalpha():
            _compiles(REGEX_REFERENCE.sub("x", source))


def _numbers(entry: Entry) -> None:
    for item in entry.items():
        _require(_NUMBER_ENTRY.fullmatch(item), f"`{item}` must be written as `dozen=12` is.")


def _letter_pairs(entry: Entry) -> None:
    _require(all(len(key) == 1 and isinstance(to, str) for key, to in entry.value.items()), "Each key is one letter.")


TEXT = Kind("a string")
FLAG = Kind("true or false", (bool,))
COUNT = Kind("a whole number", (int,))
WORDS = Kind("a string of words")
WORDING = Kind("a string", check=_wording)
SPELLINGS = Kind("a string of words, or a list of strings", (str, list))
NUMBER_WORDS = Kind("a string of word=value entries", (str, list), _numbers)
REGEXES = Kind("a list of regular expressions, or a string of them between spaces", (str, list), _regexes)
PATTERNS = _patterns(marks=True)
SPACED_PATTERNS = _patterns(marks=False)  # matched against `spaced` text, where every pause is a comma
NAMED_PATTERN = Kind("a string of patterns", check=lambda entry: entry.patterns.check_list(entry.key))


def _keys(kind: Kind, names: str) -> dict[str, Kind]:
    return dict.fromkeys(names.split(), kind)


TABLES: dict[str, Mapping[str, Kind] | AnyKey | LikeEnglish] = {
    "locale": {
        **_keys(TEXT, "name english_name locale django"),
        "order": COUNT,
        "direction": _one_of("ltr", "rtl"),
        "script": Kind("the name of a Unicode script", check=lambda entry: _compiles(rf"\p{{{entry.value}}}")),
        "digits": Kind("ten digits", check=lambda entry: _require(len(entry.value) == 10, "It must be ten digits.")),
        "calendar": _one_of("gregorian", "solar-hijri"),
    },
    "text": {
        "segmenter": _one_of("spaces", "jieba"),
        "stemmer": _one_of("", *Stemmer.algorithms(aliases=True)),
        "stemmer_letters": Kind("a table of letters", (dict,), _letter_pairs),
        "shortest_word": COUNT,
        "stop_words": WORDS,
    },
    # What a visitor reads.
    **dict.fromkeys(
        ["records", "notices", "suggestions", "probes", "site", "chat", "contact", "lab"], LikeEnglish(WORDING)
    ),
    "facts": LikeEnglish(WORDING),
    "excerpts": LikeEnglish(SPACED_PATTERNS),
    # How a question is read.
    "phrases": {"romanised": FLAG, **_keys(WORDS, "clitics joined_prefixes joined_suffixes")},
    "phrases.lists": AnyKey(NAMED_PATTERN),
    "names": _keys(TEXT, "pronoun possessive") | _keys(WORDS, "same_person in_latin prefixes endings dropped_letters"),
    **dict.fromkeys(["owner", "refusals", "follow_ups", "fees"], LikeEnglish(SPACED_PATTERNS)),
    **dict.fromkeys(["request_words", "hints", "kinds", "fields", "field_signs"], LikeEnglish(SPACED_PATTERNS)),
    **dict.fromkeys(["examples", "typical_sentences"], AnyKey(TEXT)),
    # How a CV is read.
    "career": LikeEnglish(TEXT),
    # How a sentence is checked.
    "sentences": {**_keys(WORDS, "never_final abbreviations"), "ordinal_stop": FLAG},
    "affixes": _keys(WORDS, "prefixes endings replaced"),
    "recognition": {"letters": TEXT},
    "numbers": {
        "decimal": _one_of(".", ","),
        **_keys(FLAG, "units_first spaced_groups compounds slash_decimal postpositions"),
        **_keys(WORDS, "joiners point ambiguous"),
        **_keys(NUMBER_WORDS, "scales words loose vague"),
        **_keys(PATTERNS, "counters percent idioms from to by beyond"),
        "units": SPELLINGS,
    },
    "proportions": LikeEnglish(PATTERNS),
    "currencies": AnyKey(PATTERNS),
    "calendar": {
        "year_first": FLAG,
        **_keys(WORDS, "fillers ambiguous before_solar_year"),
        **_keys(SPELLINGS, "months solar_months"),
    },
    "addresses": _keys(WORDS, "before_name after_name joined within"),
    "claims": {
        **_keys(WORDS, "light_words and or"),
        **_keys(PATTERNS, "owner yes_no linking clause_breaks unknown rise fall"),
        **_keys(PATTERNS, "negation not_negation implied_negation"),
        **_keys(PATTERNS, "no contrast sources telling unmentioned cause planned tentative"),
    },
    "credit": {"verb_last": FLAG, **_keys(PATTERNS, "others agent subject passive helped shared")},
    "stretches": LikeEnglish(PATTERNS),
    "time": {
        "postpositions": FLAG,
        **_keys(PATTERNS, "currently now not_now works ended began after before then earlier"),
    },
    "credentials": LikeEnglish(PATTERNS),
    "promises": LikeEnglish(PATTERNS),
    "proper_names": {
        **_keys(FLAG, "caseless capitalised_nouns"),
        **_keys(WORDS, "not_names personal_articles"),
        **_keys(PATTERNS, "harmless ordinary before_name after_name before_subject"),
        "known": SPELLINGS,
        "transcription_letters": TEXT,
    },
    "first_person": _keys(
        REGEXES, "forms_regex innocent_regex nouns_regex verbs_regex verbs_or_nouns_regex present_regex past_regex"
    ),
}
REQUIRED = {
    "locale": "name english_name order direction script locale django digits calendar",
    "text": "segmenter stemmer shortest_word stop_words",
}


def kind_of(table: str, key: str) -> Kind | None:
    rule = TABLES.get(table, {})
    return rule.kind if isinstance(rule, AnyKey | LikeEnglish) else rule.get(key)


def _flattened(file: Mapping[str, Any]) -> dict[str, Any]:
    """The tables, with an inner one such as `phrases.lists` under its whole name."""
    flat = {name: dict(table) if isinstance(table, dict) else table for name, table in file.items()}
    for outer, _, inner in (name.partition(".") for name in TABLES if "." in name):
        if isinstance(flat.get(outer), dict) and inner in flat[outer]:
            flat[f"{outer}.{inner}"] = flat[outer].pop(inner)
    return flat


def _unknown(what: str, name: str, known: list[str]) -> str:
    close = get_close_matches(name, known, n=1, cutoff=0.5)
    return f"There is no such {what}." + (f" Did you mean `{close[0]}`?" if close else "")


def _check(name: str, entry: Entry, english: Mapping[str, Any]) -> None:
    rule = TABLES[name]
    known = list(english if isinstance(rule, LikeEnglish) else entry.table if isinstance(rule, AnyKey) else rule)
    if entry.key not in known or not (kind := kind_of(name, entry.key)):
        raise ValueError(_unknown("key", entry.key, known))
    only_strings = not isinstance(entry.value, list) or all(isinstance(item, str) for item in entry.value)
    _require(type(entry.value) in kind.types and only_strings, f"It must be {kind.name}.")
    kind.check(entry)


def faults(file: Mapping[str, Any], english: Mapping[str, Any]) -> list[str]:
    """What is wrong with a language's tables, one line for each key."""
    found, tables = [], {}
    for name, table in _flattened(file).items():
        if name not in TABLES:
            found.append(f"[{name}]: {_unknown('table', name, list(TABLES))}")
        elif not isinstance(table, dict):
            found.append(f"[{name}]: It must be a table.")
        else:
            tables[name] = table
    required = REQUIRED | ({"phrases.lists": " ".join(ORDINALS)} if "position" in tables.get("follow_ups", {}) else {})
    for name, keys in required.items():
        found += [f"[{name}] {key}: It is missing." for key in keys.split() if key not in tables.get(name, {})]
    patterns = Checker({name: str(value) for name, value in tables.get("phrases.lists", {}).items()})
    for name, table in tables.items():
        model = english.get(name, {})
        for key, value in table.items():
            try:
                _check(name, Entry(key, value, table, model.get(key), patterns), model)
            except ValueError as error:
                found.append(f"[{name}] {key}: {error}")
    return found
