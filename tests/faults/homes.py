"""A home in which `up` runs, as someone at a terminal starts it."""

import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from config import processes
from tests import web
from tests.faults.deployment import PATIENCE, family, signal_all


class Home:
    def __init__(self, path):
        self.path, self.port, self.up = path, web.free_port(), None
        self.url, self.settings = f"http://127.0.0.1:{self.port}", {"VOUCHFOLIO_HOME": str(path)}
        self.output = path.parent / f"{self.port}.log"

    def start(self, *options):
        with self.output.open("w") as output:
            self.up = subprocess.Popen(
                processes.python("config", "up", f"--port={self.port}", *map(str, options)),
                env=processes.environment() | self.settings,
                stdout=output,
                stderr=output,
                preexec_fn=processes.die_with_parent,
            )

    def banner(self):
        web.wait_for(lambda: "Ctrl-C" in self.output.read_text() or self.up.poll() is not None, 2 * PATIENCE)
        assert web.healthy(self.url), self.output.read_text()
        return self.output.read_text()

    def child(self, named):
        return web.wait_for(lambda: [pid for pid in family(self.up.pid) if named in command_of(pid)], PATIENCE)[0]

    def stop(self, sent):
        everyone = family(self.up.pid)
        self.up.send_signal(sent)
        assert self.up.wait(PATIENCE) == 0
        web.wait_for(lambda: not any(map(command_of, everyone)), 5)
        assert "Traceback" not in self.output.read_text()


def command_of(pid):
    """Empty once the process has ended."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    return b""


@contextmanager
def homes():
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="vouchfolio-up-", dir="/tmp")))
        folder.chmod(0o755)

        def home(name="home"):
            made = Home(folder / name)
            cleanup.callback(
                lambda: made.up and made.up.poll() is None and signal_all(family(made.up.pid), signal.SIGKILL)
            )
            return made

        yield home
