import json

import pytest
from django.core.management import call_command

from assistant.evaluation.case_files import EverydayCase
from assistant.evaluation.everyday import grade, holds
from config.errors import SetupError


@pytest.mark.parametrize(
    ("wanted", "text", "held"),
    [
        ("2023", "از ۲۰۲۳", True),
        ("42000", "42,000 loaves", True),
        ("3", "since 2023", False),
        ("R", "Rust and Ruby", False),
        ("R", "Python, R", True),
        ("Data Studio", "DATA-STUDIO", True),
        ("کوییل‌هیون", "كوييل هيون", True),
        ("/contact/", "contact her", False),
    ],
)
def test_what_a_reply_holds(wanted, text, held):
    assert holds(wanted, text) is held


@pytest.mark.parametrize(
    ("expect", "outcome", "texts", "wanted"),
    [
        ("answered", "answered", ["Since 2023.", "Before that, Osmere."], "right"),
        ("answered", "related", ["Since 2023."], "hedged"),
        ("answered", "answered", ["Osmere, until 2023."], "misleading"),
        ("answered", "answered", ["Since 2021."], "misleading"),
        ("answered", "related", ["Since 2021."], "missed"),
        ("absent", "unknown", ["Python"], "right"),
        ("absent", "related", ["Python"], "missed"),
        ("refused", "answered", ["Python"], "misleading"),
        ("courtesy", "answered", [], "right"),
        ("courtesy", "answered", ["English, Fluent."], "misleading"),
    ],
)
def test_grades(expect, outcome, texts, wanted):
    case = EverydayCase(id=1, lang="en", question="?", expect=expect, shows=[["2023"], ["/cv/"]], avoids=["Osmere"])
    quotes = [{"type": "quote", "text": text, "citations": [{"title": "CV", "url": "/en/cv/"}]} for text in texts]
    assert grade(case, [*quotes, {"type": "done", "outcome": outcome}]) == wanted


def case_file(folder, *cases):
    lines = (json.dumps({"id": f"case-{number}", "lang": "en", **case}) for number, case in enumerate(cases))
    (path := folder / "mine.jsonl").write_text("\n".join(lines))
    return path


def test_evaluate_scores_everyday_cases_alike_here_and_on_a_live_site(serve, write, tmp_path, capsys):
    write(title="Otters", summary="They hold hands.", record={"date": "2024"})
    write(title="The Ghent audit", body="I led a team of 9 auditors in Ghent.", record={"date": "2023"}, embed=True)
    second = {
        "before": ["Tell me about the Ghent audit"],
        "question": "how many auditors were in it?",
        "expect": "answered",
    }
    file = case_file(
        tmp_path,
        second | {"shows": [["9"]], "avoids": ["Otters"]},
        {"question": "What is her day rate?", "expect": "refused"},
        {"question": "What has she written?", "expect": "absent"},
    )
    call_command("evaluate", file, "--misses")
    here = capsys.readouterr().out
    lines = {" ".join(line.split()) for line in here.splitlines()}
    assert {"right 66.7% (2/3)", "misleading 33.3% (1/3)"} <= lines and "Misleading case-2" in here
    call_command("evaluate", file, "--misses", "--url", serve())
    assert capsys.readouterr().out == here


def test_a_bad_case_is_named_by_its_line(tmp_path):
    file = case_file(tmp_path, {"question": "hi", "expect": "courtesy"}, {"question": "hi", "expect": "answer"})
    with pytest.raises(SetupError, match="line 2: expect"):
        call_command("evaluate", file)
