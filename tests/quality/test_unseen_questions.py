"""A figure means nothing if the classifier was taught the very questions that it is scored on."""

from functools import cache

import pytest

from assistant.evaluation.case_files import GOLDEN, Asked, holds_gate_cases, read_cases
from config import folders
from records.languages import languages
from records.text.language_detection import examples
from records.text.words import normalise

CASE_FILES = sorted([*GOLDEN.rglob("*.jsonl"), *(folders.PROJECT / "benchmarks").rglob("*.jsonl")])
# The tuning sets, benchmarks/sites and benchmarks/twins are fitted on.
REPORTED = [
    file
    for file in CASE_FILES
    if {"tuning", "sites", "twins"}.isdisjoint([file.stem, *file.parts[-3:]]) and not holds_gate_cases(file)
]


def letters(question):
    return "".join(filter(str.isalnum, normalise(question)))


@cache
def taught():
    return {letters(text) for lang in languages() for _, text in examples(lang)}


def test_case_accents_spacing_and_punctuation_do_not_make_a_question_new():
    assert letters("¿Qué  tal, Nila?") == letters("que tal nila") != letters("que tal")
    assert letters("چي مي‌خواهد؟") == letters("چی میخواهد")


@pytest.mark.parametrize("file", REPORTED, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_no_reported_question_is_among_the_classifiers_examples(file):
    assert [case.question for case in read_cases(file, Asked) if letters(case.question) in taught()] == []


def test_no_held_out_question_has_a_group_in_the_adapters_training():
    def asked(folder):
        files = (folders.PROJECT / "benchmarks" / folder / "same_questions").glob("*.jsonl")
        return {letters(case.question) for file in files for case in read_cases(file, Asked)}

    assert asked("heldout")
    assert asked("heldout") & asked("tuning") == set()
