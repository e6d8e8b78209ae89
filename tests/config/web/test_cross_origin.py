import gzip
import re

import pytest

from config.web.cross_origin import origin_of

HOST = "https://omar.example"


@pytest.fixture(autouse=True)
def one_site(settings, db):
    settings.CORS_ALLOWED_ORIGINS = [HOST]


def test_origins_are_read_as_people_write_them():
    written = [
        "https://Omar.example/",
        "https://omar.example:443/blog",
        "http://127.0.0.1:1313",
        "https://weiß.example",
    ]
    assert list(map(origin_of, written)) == [HOST, HOST, "http://127.0.0.1:1313", "https://xn--wei-7ka.example"]
    for wrong in ("*", "omar.example", "https://*.example", "null"):
        with pytest.raises(ValueError):
            origin_of(wrong)


@pytest.mark.parametrize("path", ["/api/chat", "/api/feedback", "/en/widget.json"])
def test_only_a_listed_origin_is_let_in(client, path):
    allowed = client.options(path, headers={"Origin": HOST, "Access-Control-Request-Method": "POST"})
    assert (allowed.status_code, allowed["Access-Control-Allow-Origin"]) == (200, HOST)
    assert "Access-Control-Allow-Credentials" not in allowed and "origin" in allowed["Vary"]
    for other in ("https://omar.example.net", "http://omar.example", "null"):
        for response in (
            client.options(path, headers={"Origin": other}),
            client.post(path, {}, "application/json", headers={"Origin": other}),
        ):
            assert response.status_code == 403 and "Access-Control-Allow-Origin" not in response


def test_nothing_else_is_opened_to_it(client):
    assert "Access-Control-Allow-Origin" not in client.get("/admin/login/", headers={"Origin": HOST})


def test_the_script_is_small_and_sets_no_cookie(client):
    script, panel = client.get("/widget.js"), client.get("/fa/widget.json", headers={"Origin": HOST})
    assert 1000 < len(gzip.compress(script.content)) < 15_000 and not script.cookies and not panel.cookies
    assert not re.search(r"\drem\b", panel.json()["styles"])
