"""A program that follows the user docs keeps working. The names are read from the docs themselves."""

import ast
import inspect
import logging
import re
import subprocess
from importlib import import_module
from pkgutil import resolve_name

import pytest
from asgiref.sync import async_to_sync

from assistant.gate import Blocked, Doubted, Passed, Rules, Unknown, check, check_answer
from assistant.pipeline import ask, run_turn
from assistant.questions import Context, read
from assistant.sources import Exchange, Source
from assistant.turn import thread_pools
from assistant.turn.site_state import site_state
from assistant.turn.trace import Trace
from config import folders, processes
from config.celery import app
from records.fees import states_fee
from records.models import Kind
from records.transfer import export_site, import_site
from tests.web import shown

PACKAGES = ("assistant", "config", "content", "records")
SOURCE = [path for package in PACKAGES for path in (folders.PROJECT / package).rglob("*.py")]
DJANGO_ASKS_FOR = {"__init__", "__main__", "admin", "apps", "forms", "models", "tasks", "urls", "views"}
PAGES = [*folders.PROJECT.glob("*.md"), *folders.PROJECT.glob("docs/*.md")]
DOCS = "\n".join(page.read_text() for page in sorted(PAGES) if page.name != "CHANGELOG.md")
EXAMPLES = re.findall(r"^```python\n(.*?)^```", DOCS, re.M | re.S)
DOTTED = rf"(?<![\w./-])(?:{'|'.join(PACKAGES)})(?:\.\w+)+"
FILE_ENDINGS = (".json", ".toml", ".yaml", ".yml", ".js", ".mjs", ".ts", ".md", ".py")  # as in `config.json`
SERVER = "config.asgi"  # importing it sets the whole process up as a web server
QUESTION = "Where has she worked?"


@pytest.fixture
def job(write):
    write(Kind.WORK, title="Surveyor", organisation="Tidewell", record={"start": "2021"})


def stated_result(lines, statement):
    """The comment beside or under an expression, as a pattern for its repr. `…` stands for anything."""
    beside, under = [*lines, ""][statement.end_lineno - 1 : statement.end_lineno + 1]
    if isinstance(statement, ast.Expr) and (found := re.search(r"  # (.*)", beside) or re.match(r"# (.*)", under)):
        return ".*".join(map(re.escape, found[1].replace('"', "'").split("…")))
    return None


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.split()[1])
def test_an_example_runs_and_gives_what_it_says(example, job):
    names, compared = {}, 0
    for statement in ast.parse(example).body:
        if stated := stated_result(example.splitlines(), statement):
            assert re.fullmatch(stated, repr(eval(ast.unparse(statement), names)))
            compared += 1
        else:
            exec(ast.unparse(statement), names)
    assert compared, "State what the example gives, in a comment beside an expression."


def test_every_dotted_name_resolves():
    loggers = set(re.findall(r'"logger": "(.*?)"', DOCS))
    names = {name for name in re.findall(DOTTED, DOCS) if not name.endswith(FILE_ENDINGS)} - loggers
    assert {"assistant.questions.read", SERVER} < names and EXAMPLES
    assert all(resolve_name(name) is not None for name in names - {SERVER})
    assert loggers and loggers <= logging.root.manager.loggerDict.keys()


def test_the_server_module_holds_the_application(scripted):
    script = f"import {SERVER} as server; print(callable(server.application))"
    environment = (
        processes.environment() | scripted.environment | {"LOCAL_MODELS": "off", "EMBEDDING_MODEL": "scripted"}
    )
    assert subprocess.check_output([*processes.python("")[:2], "-c", script], env=environment, text=True) == "True\n"


def test_every_module_that_is_run_has_an_entry_point():
    changelog = (folders.PROJECT / "CHANGELOG.md").read_text()
    names = set(re.findall(r"python -m ([\w.]+)", DOCS + changelog))
    assert "benchmarks" in names
    for name in names:
        module = import_module(f"{name}.__main__" if hasattr(import_module(name), "__path__") else name)
        assert 'if __name__ == "__main__":' in inspect.getsource(module), name


def test_the_api_table_names_what_its_modules_hold():
    table = (folders.PROJECT / "docs" / "api.md").read_text().partition("| Module | Use it to |")[2]
    found = {}
    for modules, use in re.findall(r"^\| (`.*?) \| (.*) \|$", table, re.M):
        for name in re.findall(r"`(\w+)`", use):
            holders = [module for module in map(import_module, re.findall(DOTTED, modules)) if hasattr(module, name)]
            assert holders, f"{name} is not in {modules}"
            found[name] = getattr(holders[0], name)
    functions = {one for one in found.values() if inspect.isfunction(one)}
    assert functions == {ask, run_turn, read, check, check_answer, states_fee, import_site, export_site}  # called below


def both_ways(function, **arguments):
    """Its results with the arguments in order, and by name. The tests below give all that release b31e24f took."""
    return function(*arguments.values()), function(**arguments)


def test_a_turn_takes_its_released_arguments(job):
    for trace in both_ways(ask, question=QUESTION, lang="en", history=[Exchange("Hello", "")], page="/en/cv/"):
        assert trace.outcome == "answered" and "Tidewell" in shown(trace.events)
    in_order, by_name = [], []
    with thread_pools.waiting_caller():
        async_to_sync(run_turn)(Trace(QUESTION, "en", site_state()), in_order.append)
        async_to_sync(run_turn)(trace=Trace(QUESTION, "en", site_state()), deliver=by_name.append)
    assert "Tidewell" in shown(in_order) and "Tidewell" in shown(by_name)


def test_reading_takes_its_released_arguments():
    asked = {"question": "Wie hoch ist ihr Tagessatz?", "page_lang": "en", "history": (), "context": Context()}
    assert {(found.lang, found.refusal) for found in both_ways(read, **asked, classify=False)} == {("de", "terms")}
    assert both_ways(states_fee, text="The audit costs £900.", service=True) == (True, True)


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("She planned routes for 320 lorries [1].", Passed),
        ("She planned routes for Northfield [1].", Doubted),
        ("She planned routes for 400 lorries [1].", Blocked),
        ("UNKNOWN", Unknown),
    ],
)
def test_the_gate_takes_its_released_arguments(sentence, verdict):
    given = {"sources": [Source("She planned routes for 320 lorries.")], "rules": Rules("en"), "question": "What?"}
    found = [*both_ways(check, sentence=sentence, **given)]
    found += [answer[0][1] for answer in both_ways(check_answer, answer=sentence, **given)]
    assert {type(one) for one in found} == {verdict}


def test_import_and_export_take_their_released_arguments(job, tmp_path):
    export_site(path=tmp_path / "site", prune=False)
    options = {"dry_run": True, "demo": False, "remove_demo": True, "prune": False, "language": "en", "user": None}
    options |= {"progress": lambda step, done, total: None, "withheld": (), "published_at": None}
    assert "Tidewell" in (tmp_path / "site" / "resume.json").read_text()
    assert import_site(path=tmp_path / "site", **options).dry_run


def test_the_released_models_can_be_queried(db):
    released = {
        "records": "Record Translation PrivateDetails FormerSlug Message Look MenuItem Redirect UploadToken",
        "content": "Space Chunk Posting",
        "assistant": "Controls LanguageControls NoticeWording Turn Month Charge Calibration LabelledCase",
    }
    models = [resolve_name(f"{app}.models:{name}") for app, names in released.items() for name in names.split()]
    assert [model for model in models if model.objects.exists()] == []


def test_queued_tasks_keep_their_names():
    app.loader.import_default_modules()
    assert app.tasks.keys() >= {
        *("content.tasks.embed", "content.tasks.index_vectors", "records.tasks.mail_messages"),
        *("assistant.tasks.heartbeat", "assistant.tasks.warn_owner", "assistant.tasks.expire_conversations"),
    }


def test_no_two_modules_share_a_name():
    names = [path.stem for path in SOURCE if path.stem not in DJANGO_ASKS_FOR and path.parent.name != "migrations"]
    assert sorted({name for name in names if names.count(name) > 1}) == []
