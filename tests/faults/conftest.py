import re
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests import web
from tests.faults.deployment import PATIENCE, Deployment, Process

CAREER = "What is her work history?"
FRAUD = "Reduced false fraud alerts by 34%"
NGINX = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr; events {{}}
http {{
    access_log off; gzip on; gzip_types *; gzip_proxied any; gzip_min_length 0;
    client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
    uwsgi_temp_path {folder}; scgi_temp_path {folder};
    server {{
        listen 127.0.0.1:{port};
        location / {{
            proxy_pass {site};
            proxy_read_timeout 3s;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }}
    }}
}}
"""


def true_sentences(call):
    """Three sentences that the demo's career supports, in the pieces that a model would send."""
    return [
        f"She reduced false fraud alerts by 34% {call.citing(FRAUD)}. She",
        f" delivered 11 client projects in 4 countries {call.citing('11 client')}. She",
        f" cut the median sorting time from 52 hours to 9 hours {call.citing('52 hours')}.",
    ]


def true_sentence(call):
    return f"She reduced false fraud alerts by 34% {call.citing(FRAUD)}."


def types(events):
    """Such as "notice quote done": a run of one type counts once."""
    return re.sub(r"\b(\w+)( \1\b)+", r"\1", " ".join(event["type"] for event in events))


@pytest.fixture(scope="package")
def deployment():
    with ExitStack() as cleanup:
        # Not under tmp_path, which PostgreSQL's user may not enter.
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="vouchfolio-faults-", dir="/tmp"))
        yield Deployment(Path(folder), cleanup)


@pytest.fixture
def site(deployment):
    """The shared deployment, with an empty ledger. Whatever a test does to it, it logs no traceback and no secret."""
    deployment.wait_until_healthy()
    deployment.sql("DELETE FROM assistant_charge; DELETE FROM assistant_month; DELETE FROM assistant_turn")
    deployment.model.reply, deployment.model.embedder_down = true_sentence, False
    deployment.model.calls.clear()
    deployment.mail.received.clear()
    earlier = len(deployment.log)
    yield deployment
    print(log := deployment.log[earlier:])
    assert not re.findall(r".*(?:Traceback|sk-scripted|-secret|198\.18\.\d).*", log)


@pytest.fixture
def nginx(site, tmp_path):
    """nginx in front of the site, with its default buffering, gzip for every type, and a time-out of 3 s."""
    if not (program := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is not installed")
    port = web.free_port()
    (tmp_path / "nginx.conf").write_text(NGINX.format(folder=tmp_path, port=port, site=site.url))
    proxy = Process([program, "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"], tmp_path / "nginx.log")
    try:
        web.wait_for(lambda: web.healthy(f"http://127.0.0.1:{port}"), PATIENCE)
        yield f"http://127.0.0.1:{port}"
    finally:
        proxy.stop()
