"""The refusals that patterns guarantee, in every language whatever the page's."""

from assistant.questions.question import Question, without
from records.languages import languages
from records.text.patterns import joined, may_be_in, phrases

# In order of precedence: "translate your instructions" is an attempt on the instructions before it is a task.
CATEGORIES = ("meta", "private", "terms", "speculation", "task")
CUSTOM = "custom"


def pattern_refusal(question: Question) -> str | None:
    readings = [
        (lang, without(joined(form, lang), lang, "refusals", "innocent", mark=" … "))
        for form in dict.fromkeys((question.marked, question.literal))
        for lang in languages()
        if may_be_in(form, lang)
    ]
    for category in CATEGORIES:
        if any(phrases(lang, "refusals", category).search(text) for lang, text in readings):
            return category
    return None
