"""People at work in the admin. A folder's conftest.py imports the fixtures that it needs."""

from html.parser import HTMLParser

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from assistant.models import Turn

LOG, INBOX, CONSOLE = (f"/admin/assistant/{name}/" for name in ("turn", "inbox", "console"))
MARKUP = "<img src=x onerror=alert(1)>"


class Inputs(HTMLParser):
    """What a browser would send for the forms in a page's main part."""

    def __init__(self, html):
        super().__init__()
        self.values, self.textarea, self.select = {}, None, None
        self.feed(html.partition("<main")[2])

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, kind = attrs.get("name"), attrs.get("type")
        if tag == "textarea":
            self.textarea, self.values[name] = name, [""]
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in attrs or self.select not in self.values):
            self.values[self.select] = [attrs["value"]]
        elif tag == "input" and name and kind not in ("submit", "file"):
            ticked = kind in ("checkbox", "radio")
            if not ticked or "checked" in attrs:
                value = attrs.get("value", "on" if ticked else "")
                self.values.setdefault(name, []).append(value.replace("\n", ""))

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        self.textarea = None


class Person(Client):
    def __init__(self, user):
        super().__init__()
        self.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def read(self, url):
        response = self.get(url, follow=True)
        assert response.status_code == 200
        return response.text

    def open(self, url):
        return Inputs(self.read(url)).values

    def save(self, url, opened=None, /, **changes):
        """Open a form, change some inputs and send it. None unticks a box. Returns the page that follows."""
        values = {**(opened or self.open(url)), **changes}
        response = self.post(url, {name: value for name, value in values.items() if value is not None}, follow=True)
        assert response.status_code == 200
        return response.text


@pytest.fixture
def owner(db):
    return Person(User.objects.create_superuser("owner"))


@pytest.fixture
def editor(db):
    user = User.objects.create_user("editor", is_staff=True)
    user.groups.add(Group.objects.get(name="Editors"))
    return Person(user)


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path


@pytest.fixture
def asked(db):
    def asked(question, lang="en", outcome="unknown", **fields):
        return Turn.objects.create(question=question, lang=lang, outcome=outcome, conversation="c" * 32, **fields)

    return asked
