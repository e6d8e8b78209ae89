"""Ollama and llama.cpp themselves, on loopback. Opt in with REAL_MODEL=/path/to/a/small/model.gguf."""

import os
import shutil
import subprocess
from contextlib import suppress

import httpx2
import pytest

from assistant.pipeline import ask
from config import processes
from tests import web
from tests.faults.deployment import PATIENCE, Process
from tests.web import shown

MODEL = os.environ.get("REAL_MODEL", "")
pytestmark = [pytest.mark.skipif(not MODEL, reason="REAL_MODEL is not set"), pytest.mark.django_db(transaction=True)]


def listening(url):
    with suppress(httpx2.TransportError):
        return web.get(f"{url}/models").status_code == 200


@pytest.fixture(params=["ollama", "llama-server"])
def server(request, tmp_path, settings):
    """Each takes the likeliest token, so that a run gives the same answer every time."""
    if not shutil.which(program := request.param):
        pytest.skip(f"{program} is not on PATH")
    port = web.free_port()
    own = {"HOME": str(tmp_path), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    options = ["--model", MODEL, "--alias", "small", "--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096"]
    command = [program, "serve"] if program == "ollama" else [program, *options, "--offline", "--top-k", "1"]
    running = Process(command, tmp_path / "log", env=processes.environment() | own)
    try:
        settings.CHAT_MODEL, settings.OPENAI_BASE_URL = "small", f"http://127.0.0.1:{port}/v1"
        web.wait_for(lambda: listening(settings.OPENAI_BASE_URL), PATIENCE)
        if program == "ollama":
            (tmp_path / "Modelfile").write_text(f"FROM {MODEL}\nPARAMETER top_k 1\n")
            subprocess.run([program, "create", "small"], cwd=tmp_path, env=processes.environment() | own, check=True)
        yield
    finally:
        running.running.terminate()  # Ollama then stops the process that holds its model
        running.running.wait(PATIENCE)


def test_it_obeys_the_output_limit_and_only_checked_words_are_shown(server, write, settings):
    write(title="Puffins", body="Puffins nest in burrows on Skomer. Each pair lays 1 egg.", embed=True)
    settings.CHAT_MAX_OUTPUT_TOKENS = 6
    trace = ask("Where do puffins nest?", "en")
    assert trace.outcome in ("truncated", "stopped", "unknown")
    assert 0 < trace.output_tokens <= 6

    settings.CHAT_MAX_OUTPUT_TOKENS = 120
    trace = ask("Where do puffins nest?", "en")
    assert trace.outcome != "unavailable"
    assert trace.outcome == "unknown" or "burrows" in shown(trace.events)
