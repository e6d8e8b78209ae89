import pytest

from config import server_urls
from config.errors import SetupError

READERS = {
    "DATABASE_URL": server_urls.database,
    "REDIS_URL": server_urls.redis_url,
    "EMAIL_URL": server_urls.email,
    "OPENAI_BASE_URL": server_urls.model_server,
    "OPENAI_API_KEY": server_urls.model_key,
}


@pytest.mark.parametrize(
    "setting",
    [
        "DATABASE_URL=localhost",
        "DATABASE_URL=sqlite:///site.db",
        "DATABASE_URL=postgres://me:secret@host",
        "DATABASE_URL=postgres://me:secret#1@host/site",
        "DATABASE_URL=postgres://me:secret@host:port/site",
        "REDIS_URL=localhost:6379",
        "REDIS_URL=redis://",
        "REDIS_URL=redis://:secret@host/zero",
        "REDIS_URL=redis://:secret@host?db=-1",
        "REDIS_URL=redis://:secret@host?socket_timeout=long",
        "REDIS_URL=redis://host?pasword=secret",
        "REDIS_URL=rediss://:secret@host?ssl_cert_reqs=maybe",
        "EMAIL_URL=me@example.com",
        "EMAIL_URL=smtp://me:secret/1@host",
        "EMAIL_URL=https://me:secret@host",
        "OPENAI_BASE_URL=localhost:11434/v1",
        "OPENAI_API_KEY=“secret”",
    ],
)
def test_a_malformed_address_is_named_and_not_repeated(monkeypatch, setting):
    name, value = setting.split("=", 1)
    monkeypatch.setenv(name, value)
    with pytest.raises(SetupError, match=f"^{name} [^\n]*$") as raised:
        READERS[name]()
    assert "secret" not in str(raised.value)


def test_addresses_as_providers_give_them_are_read(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgresql://me:a%23b@db.example.com:6543/site?sslmode=require")
    monkeypatch.setenv("EMAIL_URL", "smtp+tls://me%40example.com:a%2Fb@mail.example.com")
    database, email = server_urls.database(), server_urls.email()
    assert (database["PASSWORD"], database["PORT"], database["OPTIONS"]["sslmode"]) == ("a#b", 6543, "require")
    assert (email["EMAIL_HOST_USER"], email["EMAIL_HOST_PASSWORD"], email["EMAIL_PORT"]) == (
        "me@example.com",
        "a/b",
        587,
    )


@pytest.mark.parametrize(
    ("url", "port", "implicit"),
    [("smtps://host:465", 465, True), ("smtp+ssl://host", 465, True), ("smtps://host", 587, False)],
)
def test_port_465_gets_implicit_tls(monkeypatch, url, port, implicit):
    monkeypatch.setenv("EMAIL_URL", url)
    found = server_urls.email()
    assert found["EMAIL_PORT"] == port
    assert (found.get("EMAIL_USE_SSL", False), found.get("EMAIL_USE_TLS", False)) == (implicit, not implicit)
