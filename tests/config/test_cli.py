import subprocess

from config import processes


def test_a_letter_that_the_terminal_lacks_is_escaped():
    command = processes.python("config", "shell", "-v", "0", "-c", r"print('Zo\xeb')")
    ascii_only = processes.environment() | {"PYTHONIOENCODING": "ascii"}
    assert subprocess.run(command, env=ascii_only, capture_output=True, check=True).stdout == b"Zo\\xeb\n"
