import random
import re
import shutil
import subprocess

import pytest
from django.core.management import call_command

from config import folders, processes
from records.languages import language, languages
from records.text.dates import parse_partial
from records.text.words import normalise, words

WORDING = ["records", "notices", "suggestions", "probes", "site", "chat", "contact", "lab"]


@pytest.mark.parametrize("lang", languages())
def test_every_language_has_all_the_wording_with_the_same_placeholders(lang):
    def placeholders(code):
        tables = {name: language(code).table(name) for name in WORDING}
        return {
            (name, key): set(re.findall(r"\{\w+\}", str(text))) for name in tables for key, text in tables[name].items()
        }

    assert placeholders(lang) == placeholders("en")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [("كتابخانة عمومي", "کتابخانه عمومی"), ("مــدلِ ۴۸", "مدل 48"), ("ÉCOLE ३", "ecole 3"), ("می‌شود", "می شود")],
)
def test_text_has_one_spelling_however_it_was_typed(typed, clean):
    assert normalise(typed) == clean


def test_words_are_whole_in_every_script():
    assert words("किताबें, C++ 和数据平台") == ["किताबें", "c++", "和", "数据", "平台"]


def test_a_date_keeps_its_precision_in_any_digits():
    rng = random.Random(7)
    for _ in range(300):
        parts = [rng.randint(1900, 2100), rng.randint(1, 12), rng.randint(1, 28)][: rng.randint(1, 3)]
        digits = language(rng.choice(list(languages()))).digits
        typed = rng.choice("-/.").join(map(str, parts)).translate(str.maketrans("0123456789", digits))
        assert parse_partial(f" {typed} ") == "-".join(f"{part:02}" for part in parts)


def test_the_models_need_no_further_migration(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_an_eleventh_language_is_one_file_and_no_migration(tmp_path):
    for package in ("assistant", "config", "content", "records", "templates", "static"):
        shutil.copytree(folders.PROJECT / package, tmp_path / package)
    spanish = (tmp_path / "records/languages/es.toml").read_text()
    galician = re.sub(r'^(locale|django) = "es\w*"', r'\1 = "gl"', spanish, flags=re.M)
    (tmp_path / "records/languages/gl.toml").write_text(galician)
    script = """
from django.core.management import call_command
from django.test import Client
call_command("makemigrations", "--check", "--dry-run", verbosity=0)
page = Client(headers={"host": "localhost"}).get("/gl/cv/")
print(page.status_code, '<html lang="gl"' in page.text)
call_command("ask", "¿Cuál es su tarifa por día?", "--lang", "gl")
"""
    environment = processes.environment() | {"PYTHONPATH": str(tmp_path), "VOUCHFOLIO_HOME": str(folders.home() / "gl")}
    folders.home().chmod(0o711)
    command = processes.python("config", "shell", "-v0", "-c", script)
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stdout.startswith("200 True\n"), done.stderr
    assert done.stdout.endswith("(refused)\n")
