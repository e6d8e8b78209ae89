"""The public ports. They are opened here and handed to the server, so that they stay open while it restarts."""

import socket
import time

from config.errors import SetupError

STALLED_SECONDS = 30  # for which a reader may take nothing, before the kernel drops them
UNSENT_BYTES = 128 * 1024  # that the kernel holds for one reader
MAY_NOT_BIND = (
    "Only root may use ports under 1024. Either run the site as a service, which is given that right"
    " (`systemd_unit --domain NAME`), or allow it to everyone: sudo sysctl net.ipv4.ip_unprivileged_port_start=80"
)


def _opened(host: str, port: int) -> socket.socket:
    both = not host and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN, dualstack_ipv6=both)
    # Each connection inherits these. Neither Caddy nor uvicorn can time out a reader who stalls but spare a slow one.
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_SECONDS * 1000)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen(host: str, port: int, flag: str = "--port") -> socket.socket:
    """With no `host`, on every address of the machine. `flag` is the option that chose the port."""
    if not 0 < port < 2**16:
        raise SetupError(f"{flag} must be from 1 to 65535, not {port}.")
    deadline = time.monotonic() + 1  # the server of an `up` that was just killed needs a moment to free the port
    while True:
        try:
            return _opened(host, port)
        except OSError as error:
            if time.monotonic() > deadline:
                cause = (error.strerror or "").partition(" (")[0]
                mend = f"Choose another with {flag}."
                if flag != "--port":
                    other_server = "Check --bind, and stop any other web server, or put this site behind that one."
                    mend = MAY_NOT_BIND if isinstance(error, PermissionError) else other_server
                raise SetupError(f"Cannot use port {port}: {cause}. {mend}") from error
            time.sleep(0.1)
