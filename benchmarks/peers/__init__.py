"""The frameworks that Vouchfolio is compared with. Each script here reads a job and prints a result, both in JSON."""

import json
import os
import subprocess
import sys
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


def run(script: str, **job: Any) -> Any:
    _install()
    environment = os.environ | NO_TELEMETRY | {"OPENAI_API_KEY": "sk-scripted-key"}
    command = [str(PYTHON), str(HERE / f"{script}.py")]
    done = subprocess.run(command, input=json.dumps(job), capture_output=True, text=True, env=environment)
    if done.returncode:
        raise RuntimeError(f"The peer {script} failed:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])
