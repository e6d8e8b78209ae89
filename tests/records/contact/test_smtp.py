"""A message's whole way to the owner, through a real mail server that demands TLS and a password."""

import ssl
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from config import server_urls
from records.contact.models import Message
from records.tasks import mail_messages
from tests import web
from tests.records.contact.test_contact import PATH, filled

USER, PASSWORD = "owner@example.com", "p@ss/word: 1"
pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS", "ignore:Session.login_data")


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append((server.transport.get_extra_info("ssl_object") is not None, envelope))
        return "250 OK"


def sign_in(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (USER.encode(), PASSWORD.encode()), handled=False)


@pytest.fixture
def mail_server(settings, monkeypatch, tmp_path):
    """`mail_server(scheme)` starts one, and sets EMAIL_URL as the owner would."""
    running = []

    def start(scheme, password=PASSWORD, certified="127.0.0.1"):
        authority, tls, mailbox = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Mailbox()
        authority.issue_cert(certified).configure_cert(tls)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        secured = {
            "smtp+tls": {"tls_context": tls, "require_starttls": True},
            "smtp+ssl": {"ssl_context": tls, "auth_require_tls": False},  # aiosmtpd counts only STARTTLS as TLS
        }[scheme]
        port = web.free_port()
        running.append(Controller(mailbox, "127.0.0.1", port, authenticator=sign_in, auth_required=True, **secured))
        running[-1].start()
        url = f"{scheme}://{quote(USER, safe='')}:{quote(password, safe='')}@127.0.0.1:{port}"
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        monkeypatch.setenv("EMAIL_URL", url)
        for name, value in (server_urls.email() | {"EMAIL_URL": url, "OWNER_EMAIL": USER}).items():
            setattr(settings, name, value)
        return mailbox

    yield start
    for server in running:
        server.stop()


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_a_message_arrives_whole_over_tls(visit, mail_server, scheme):
    mailbox, text = mail_server(scheme), f"سلام، نرخ شما چقدر است؟\n.\n{'很长的一行' * 300}"
    visit(PATH, filled(name="نگار Müller", text=text), status=302)
    mail_messages()
    mail_messages()
    [(encrypted, envelope)] = mailbox
    mail = message_from_bytes(envelope.original_content, policy=policy.default)
    assert (encrypted, envelope.rcpt_tos) == (True, [USER])
    assert (mail["Subject"], mail["Reply-To"]) == ("Message from نگار Müller", "sam@example.com")
    assert mail.get_content().replace("\r\n", "\n").startswith(text)
    assert Message.objects.get().mailed


@pytest.mark.parametrize("fault", [{"password": "mistyped"}, {"certified": "other.example.com"}])
def test_a_wrong_password_or_certificate_keeps_the_message_for_later(visit, mail_server, caplog, fault):
    mailbox = mail_server("smtp+tls", **fault)
    visit(PATH, filled(), status=302)
    mail_messages()
    assert (mailbox, Message.objects.values_list("mailed", "attempts").get()) == ([], (None, 1))
    assert "will be tried again" in caplog.text
