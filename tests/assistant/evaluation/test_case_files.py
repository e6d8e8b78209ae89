import pytest

from assistant.evaluation.case_files import Asked, read_cases
from config.errors import SetupError


def test_an_empty_file_gets_a_message(tmp_path):
    (tmp_path / "cases.jsonl").write_text("\ufeff\n \n")
    with pytest.raises(SetupError, match="holds no cases"):
        read_cases(tmp_path / "cases.jsonl", Asked)
