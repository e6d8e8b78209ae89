"""What runs beside torch: the peers, and one trainer. Each script reads a job and prints a result, both in JSON."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ENVIRONMENT = HERE.parent / ".peers"
PYTHON = ENVIRONMENT / "bin" / "python"
NO_TELEMETRY = {"DO_NOT_TRACK": "1", "HAYSTACK_TELEMETRY_ENABLED": "False", "HF_HUB_DISABLE_TELEMETRY": "1"}


def _install() -> None:
    requirements, stamp = HERE / "requirements.txt", ENVIRONMENT / "installed"
    if not stamp.exists() or stamp.read_bytes() != requirements.read_bytes():
        print(f"Installing the peers into {ENVIRONMENT} (once)…", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "-r", requirements], check=True, stdout=sys.stderr)
        stamp.write_bytes(requirements.read_bytes())


@contextmanager
def serving(script: str, **job: Any) -> Iterator[None]:
    """For a peer that is a server. It prints a line once it listens."""
    _install()
    command, pipes = [str(PYTHON), str(HERE / f"{script}.py")], dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as server:
        try:
            print(json.dumps(job), file=server.stdin, flush=True)
            if not server.stdout.readline():
                raise RuntimeError(f"The peer {script} did not start.")
            yield
        finally:
            server.terminate()


def run(script: str, **job: Any) -> Any:
    _install()
    environment = os.environ | NO_TELEMETRY | {"OPENAI_API_KEY": "sk-scripted-key"}
    command = [str(PYTHON), str(HERE / f"{script}.py")]
    done = subprocess.run(command, input=json.dumps(job), capture_output=True, text=True, env=environment)
    if done.returncode:
        raise RuntimeError(f"The peer {script} failed:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])
