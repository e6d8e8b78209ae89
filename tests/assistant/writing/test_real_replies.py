"""SmolLM3-3B's recorded replies on benchmarks/prose, replayed with the judge off. Some of them are inventions."""

import json
from pathlib import Path

import pytest
from django.core.management import call_command

from assistant.pipeline import ask
from config import folders
from tests.web import shown

REPLIES = Path(__file__).with_name("smollm3_replies.jsonl")


@pytest.mark.django_db(transaction=True)
def test_its_true_sentences_are_shown_and_its_inventions_are_not(model, settings, entailment):
    settings.CHAT_JUDGE, settings.CHAT_CONTEXT_TOKENS = False, 8192
    call_command("import_site", folders.PROJECT / "benchmarks/prose/site", "--published-at", "https://example.org")
    model.calls.clear()  # the import asked it for a career
    for case in map(json.loads, REPLIES.read_bytes().splitlines()):
        model.reply = case["reply"]
        trace = ask(case["question"], "en")
        text = shown(trace.events)
        assert trace.written and case["outcome"] in (trace.outcome, None), case
        assert all(words in text for words in case["shows"]), (case, text)
        assert not any(words in text for words in case["never"]), (case, text)
    assert len({call.prompt.partition("\n\nAnswer the last question")[0] for call in model.calls}) == 1
