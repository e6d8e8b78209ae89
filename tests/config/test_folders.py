import os

import pytest

from config import folders
from config.errors import SetupError


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(content, **environment):
        (tmp_path / ".env").write_bytes(content.encode() if isinstance(content, str) else content)
        with monkeypatch.context() as patched:
            patched.chdir(tmp_path)
            patched.setattr(folders, "PROJECT", tmp_path)
            patched.setattr(os, "environ", environment)
            folders.read_dotenv()
        return environment

    return read


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("NAME = 1", "1"),
        ("\ufeff  export NAME=1  # dollars\r\n", "1"),
        ('NAME="abc#def" # a comment', "abc#def"),
        ("NAME='a b#c'", "a b#c"),
        ("NAME=5#dollars", "5"),
        ("NAME=pa$$word${HOME}", "pa$$word${HOME}"),
        ("NAME=1\n\n# NAME=3\nNAME=2", "2"),
        ("NAME= # none", ""),
    ],
)
def test_a_setting_is_read_as_people_write_it(read, content, value):
    assert read(content) == {"NAME": value}


def test_a_secret_key_is_whole_and_the_environment_wins(read):
    assert read("SECRET_KEY=abc#def # mine\nNAME=1", NAME="2") == {"SECRET_KEY": "abc#def", "NAME": "2"}


@pytest.mark.parametrize(
    "line", ["sk-secret", "KEY: sk-secret", 'KEY="sk-secret', "KEY=sk-secret\0", "\u200bKEY=secret"]
)
def test_a_bad_line_is_named_by_its_number_alone(read, line):
    with pytest.raises(SetupError, match=r"^Line 4 of .*\.env is not NAME=value") as raised:
        read(f"NAME=1\r\n\r\n \n{line}\nOTHER=2\n")
    assert "secret" not in str(raised.value).partition(".env")[2]


def test_another_encoding_is_named(read):
    with pytest.raises(SetupError, match="Save it as UTF-8"):
        read("NAME=1".encode("utf-16"))
