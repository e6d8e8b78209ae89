"""The released compilers, for programs that pass them patterns in the syntaxes of the first format."""

import re
from collections.abc import Iterable

from records.deprecated.language_files import gate_patterns, question_pattern
from records.languages import language
from records.text import patterns as current


def _unspaced(lang: str) -> bool:
    return bool(language(lang).table("text")["segmenter"] != "spaces")


def compile_phrases(patterns: Iterable[str], lang: str) -> re.Pattern[str]:
    return current.compile_phrases([question_pattern(line.strip(), _unspaced(lang)) for line in patterns], lang)


def compile_patterns(patterns: Iterable[str], lang: str) -> re.Pattern[str]:
    prefixed = bool(language(lang).table("affixes").get("prefixes"))
    return current.compile_phrases(gate_patterns(patterns, _unspaced(lang), prefixed), lang)
