"""A systemd unit that runs `up` as the present user, with the present home, cache and `.env`."""

import os
import pwd
from collections.abc import Sequence
from pathlib import Path

from config import folders, processes
from config.errors import SetupError


def _literal(text: object) -> str:
    if not str(text).isprintable():
        raise SetupError(f"A unit file cannot hold {str(text)!r}.")
    return str(text).replace("%", "%%")


def _word(text: object) -> str:
    return '"' + _literal(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def unit(options: Sequence[str]) -> str:
    """`options` go to `up`. A checkout starts through `run`, which installs what an upgrade needs."""
    script = folders.PROJECT / "run"
    start = [str(script)] if script.exists() else processes.python("config")
    places = {"VOUCHFOLIO_HOME": folders.home(), "VOUCHFOLIO_CACHE": folders.cache()}
    lines = [
        "[Unit]",
        "Description=Vouchfolio",
        "Wants=network-online.target",
        "After=network-online.target",
        "",
        "[Service]",
        f"User={pwd.getpwuid(os.geteuid()).pw_name}",
        f"WorkingDirectory={_literal(Path.cwd())}",
        *(f"Environment={_word(f'{name}={place}')}" for name, place in places.items()),
        f"ExecStart={' '.join(_word(part).replace('$', '$$') for part in [*start, 'up', *options])}",
        *["AmbientCapabilities=CAP_NET_BIND_SERVICE"] * ("--domain" in options),
        "NoNewPrivileges=yes",
        "# `up` stops its own children, PostgreSQL last.",
        "KillMode=mixed",
        "# `up` survives a child that is killed for want of memory, so that need not stop the site.",
        "OOMPolicy=continue",
        "Restart=always",
        "RestartSec=5",
        "",
        "[Install]",
        "WantedBy=multi-user.target",
    ]
    return "\n".join([*lines, ""])
