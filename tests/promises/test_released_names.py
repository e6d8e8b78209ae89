"""Each release's folder lists its public modules, functions and classes, with the arguments that they took."""

import ast
import inspect
import re
import subprocess
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from config import folders, processes
from config.celery import app
from config.moved import MODULES, NAMES

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
RELEASED = [
    line.split(":") for path in Path(__file__).parent.glob("*/names.txt") for line in path.read_text().splitlines()
]
SOURCE = [
    path for app in ("assistant", "config", "content", "records") for path in (folders.PROJECT / app).rglob("*.py")
]
DJANGO_ASKS_FOR = {"__init__", "__main__", "admin", "apps", "forms", "models", "tasks", "urls", "views"}


def faults_in_calling(function, arguments):
    positional, _, keywords = (part.replace(",", " ").split() for part in arguments.partition("*"))
    signature = inspect.signature(function)
    for optional in (True, False):
        given, named = (
            [name.rstrip("=") for name in names if optional or "=" not in name] for names in (positional, keywords)
        )
        try:
            signature.bind(*given, **dict.fromkeys(named))
            signature.bind(**dict.fromkeys(given + named))
        except TypeError as error:
            # A function that takes *args was never called by keyword alone.
            if all(parameter.kind is not parameter.VAR_POSITIONAL for parameter in signature.parameters.values()):
                yield str(error)


def test_every_released_name_imports_and_takes_its_arguments():
    faults = []
    for module, names in RELEASED:
        for name, arguments in re.findall(r"(\w+)(\(.*?\))?", names):
            found = getattr(import_module(module), name, None)
            if found is None:
                faults.append(f"{module}.{name} is gone")
            elif arguments and not hasattr(found, "delay"):
                faults += [f"{module}.{name}: {fault}" for fault in faults_in_calling(found, arguments[1:-1])]
    assert len(RELEASED) > 150
    assert faults == []


def test_every_row_of_the_table_leads_somewhere():
    assert all(resolve_name(today) is not None for today in [*MODULES.values(), *NAMES.values()])


def test_an_old_name_warns_and_a_patch_reaches_the_code_that_runs():
    script = """
import warnings
with warnings.catch_warnings(record=True) as seen:
    warnings.simplefilter("always")
    from records import prose
import records.text.markdown_plain as today
prose.plain = len
print(today.plain is len, *[warning.message for warning in seen if warning.category is DeprecationWarning])
"""
    command = [*processes.python("")[:2], "-c", script]
    printed = subprocess.check_output(command, env=processes.environment(), text=True)
    assert printed == "True records.prose is now records.text.markdown_plain.\n"


def test_the_project_itself_uses_no_old_name():
    old = {name for name in MODULES if not (folders.PROJECT / name.replace(".", "/")).joinpath("__init__.py").exists()}
    for path in SOURCE:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                imported = {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
                assert not imported & (old | NAMES.keys()), path


def test_no_two_modules_share_a_name():
    names = [path.stem for path in SOURCE if path.stem not in DJANGO_ASKS_FOR and path.parent.name != "migrations"]
    assert sorted({name for name in names if names.count(name) > 1}) == []


def test_queued_tasks_keep_their_names():
    app.loader.import_default_modules()
    assert app.tasks.keys() >= {
        *("content.tasks.embed", "content.tasks.index_vectors", "records.tasks.mail_messages"),
        *("assistant.tasks.heartbeat", "assistant.tasks.warn_owner", "assistant.tasks.expire_conversations"),
    }


def test_the_released_pattern_of_refused_phrases_still_matches():
    released = import_module("assistant.questions.names")
    refused = released.Names(released.Context(refused_phrases=("law suit",))).refused
    assert refused.search(" about the lawsuit ") and not refused.search(" about the law ")
    assert not released.Names(released.Context()).refused.search(" about the lawsuit ")
