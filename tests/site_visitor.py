"""A visitor who reads the public pages. A folder's conftest.py imports the fixtures that it needs."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

import pytest

from records.models import Kind


@dataclass
class Element:
    tag: str
    attributes: dict
    text: str = ""

    def __getitem__(self, name):
        return self.attributes.get(name)


@dataclass(eq=False)
class Page(HTMLParser):
    html: str
    elements: list = field(default_factory=list)

    def __post_init__(self):
        super().__init__()
        self.unclosed = []
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.elements.append(Element(tag, dict(attributes)))
        self.unclosed.append(self.elements[-1])

    def handle_endtag(self, tag):
        while self.unclosed and self.unclosed.pop().tag != tag:
            pass

    def handle_data(self, data):
        for element in self.unclosed:
            element.text += data

    def all(self, tag, **wanted):
        """`class_` stands for `class`."""
        found = (element for element in self.elements if element.tag == tag)
        return [each for each in found if all(each[name.rstrip("_")] == value for name, value in wanted.items())]

    def one(self, tag, **wanted):
        [found] = self.all(tag, **wanted)
        return found

    @property
    def main(self):
        return " ".join(self.one("main").text.split())


@pytest.fixture
def visit(client, db):
    def visit(path, data=None, status=200, **options):
        response = client.post(path, data, **options) if data else client.get(path, **options)
        assert response.status_code == status
        return Page(response.content.decode())

    return visit


@pytest.fixture
def owner(write):
    return write(Kind.PROFILE, title="Ada Quill", subtitle="Auditor", summary="I check figures.")
