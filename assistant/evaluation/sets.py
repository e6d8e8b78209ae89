"""The cases that come with the product, and the owner's own, as far as they apply to this site."""

from collections import defaultdict
from collections.abc import Iterable

from assistant.evaluation.case_files import GOLDEN, EverydayCase, QuestionCase, read_cases
from assistant.models import LabelledCase
from content.models import Chunk
from records.models import Translation
from records.text.markdown_plain import plain
from records.text.words import normalise

DEMO_FACTS_PRESENT = 0.5  # a site that holds this share of the golden facts is the demo, whatever it is marked as


def holds_fact(case: QuestionCase, doc: str, text: str) -> bool:
    """A case that lists no facts accepts any passage of its documents; one that lists no documents, any document."""
    if case.docs and doc not in case.docs:
        return False
    forms = (normalise(text), normalise(plain(text)))
    return not case.facts or any(normalise(fact) in form for fact in case.facts for form in forms)


def _answerable_here(cases: Iterable[QuestionCase]) -> list[QuestionCase]:
    cases = [case for case in cases if case.expect == "answer"]
    wanted = {doc for case in cases for doc in case.docs}
    texts = Translation.objects.for_assistant().select_related("record").defer("body")
    docs = {text.pk: text.record.doc for text in texts if text.record.doc in wanted}
    words: dict[str, str] = defaultdict(str)
    for translation, text in (
        Chunk.objects.for_assistant().filter(translation__in=docs).values_list("translation", "text")
    ):
        words[docs[translation]] += f" {normalise(text)}"
    found = [case for case in cases if any(normalise(fact) in words[doc] for fact in case.facts for doc in case.docs)]
    return found if len(found) >= DEMO_FACTS_PRESENT * len(cases) else []


def golden_cases() -> list[QuestionCase]:
    """All of them on the demo. On another site, only those that name nothing of the demo's."""
    cases = read_cases(GOLDEN / "questions.jsonl", QuestionCase)
    if answerable := _answerable_here(cases):
        return [case for case in cases if case.expect != "answer" or case in answerable]
    return [case for case in cases if case.kind == "off-topic"]


def everyday_cases() -> list[EverydayCase]:
    """They are all about the demo, so another site gets none."""
    on_demo = _answerable_here(read_cases(GOLDEN / "questions.jsonl", QuestionCase))
    return read_cases(GOLDEN / "everyday.jsonl", EverydayCase) if on_demo else []


def required_cases() -> list[QuestionCase]:
    return read_cases(GOLDEN / "required.jsonl", QuestionCase)


def labelled_cases() -> list[QuestionCase]:
    rows = LabelledCase.objects.order_by("pk").values("id", "lang", "question", "expect", "kind", "docs", "facts")
    return [QuestionCase.model_validate(row) for row in rows]
