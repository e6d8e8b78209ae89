import subprocess
import sys

import pytest

from config import processes


def read(names, **given):
    code = f"""
from config.errors import SetupError
try:
    from config.settings import *
    print([{names}])
except SetupError as error:
    print(error)
"""
    environment = processes.environment() | given
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip()


def test_values_are_read_as_people_write_them():
    given = {"ALLOWED_HOSTS": "a.example, b.example,", "DEBUG": "True", "CHAT_JUDGE": "OFF", "SECRET_KEY": "$HOME"}
    found = read("ALLOWED_HOSTS[3:], DEBUG, CHAT_JUDGE, SECRET_KEY", **given)
    assert found == str([["a.example", "b.example"], True, False, "$HOME"])


@pytest.mark.parametrize(
    ("name", "value", "ending"),
    [
        ("DEBUG", "ture", "on or off, not 'ture'."),
        ("SITE_URL", "https://[oops", "not 'https://[oops'."),
        ("SITE_URL", "https://me:secret@example.org/blog", "such as https://example.com."),
    ],
)
def test_a_wrong_value_is_named_unless_it_may_hold_a_password(name, value, ending):
    said = read("", **{name: value})
    assert said.startswith(f"{name} must be") and said.endswith(ending)
