"""A visitor's side of the chat, over a real socket."""

import json
import socket
import time

import httpx2


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def through_proxy(url):
    """Environment variables that send every download to `url`."""
    names = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy", "HF_ENDPOINT"]
    return dict.fromkeys(names, url) | {"NO_PROXY": "", "no_proxy": ""}


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(0.05)
    return value


_client = httpx2.Client(trust_env=False, timeout=90, limits=httpx2.Limits(max_keepalive_connections=0))
get, post, stream = _client.get, _client.post, _client.stream


def healthy(url):
    try:
        return get(f"{url}/healthz").status_code == 200
    except httpx2.TransportError:
        return False


def events_in(lines):
    return (json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:"))


def chat(url, question, lang="en", headers=None, **fields):
    """Every event of one turn."""
    response = post(f"{url}/api/chat", json={"question": question, "lang": lang, **fields}, headers=headers)
    assert response.status_code == 200, response.text
    return list(events_in(response.text.split("\n")))


def shown(events):
    return " ".join(event["text"] for event in events if event["type"] in ("sentence", "quote"))
