import json

import pytest
from bs4 import BeautifulSoup

from records.transfer.built.built_owner import owner_basics
from records.transfer.built.html_page import HtmlPage

JO = {"@type": "Person", "name": "Jo Bloggs"}
CLIENT = {"@type": "Person", "@id": "#client", "name": "Happy Client", "email": "client@example.org"}
FIRM = {"@type": "ProfessionalService", "founder": JO}


def owner(*scripts, body=""):
    head = "".join(f'<script type="application/ld+json">{json.dumps(script)}</script>' for script in scripts)
    page = HtmlPage("index.html", "https://jo.example/", BeautifulSoup(head + body, "html.parser"))
    return {key: value for key, value in owner_basics(page, [page]).items() if key in ("name", "email")}


@pytest.mark.parametrize(
    "scripts",
    [
        [{"@type": "Review", "author": CLIENT}],
        [{"@type": "https://schema.org/Review", "author": [CLIENT]}],
        [{"@type": ["schema:Comment"], "publisher": CLIENT}],
        [{"@type": "WebPage", "mainEntity": {"@type": "EmployerReview", "author": CLIENT}}],
        [{"@graph": [CLIENT, {"@type": "Review", "author": {"@id": "#client"}}]}],
        [CLIENT, {"@type": "Service", "review": [{"author": "Happy Client"}]}],
        [CLIENT, {"@type": "ItemList", "itemListElement": [{"item": {"@type": "Quotation", "creator": "#client"}}]}],
        [CLIENT | {"@reverse": {"author": {"@type": "Review"}}}],
    ],
)
def test_whoever_reviews_or_comments_is_never_the_owner(scripts):
    assert owner(*scripts) == {}
    assert owner(*scripts, JO) == owner({"@graph": [FIRM, *scripts]}) == {"name": "Jo Bloggs"}


def test_nor_is_a_reviewer_in_microdata():
    review = '<div itemscope itemtype="https://schema.org/Review"><meta itemprop="author" content="Happy Client"></div>'
    assert owner(body=review) == {}


def test_an_owner_who_answers_a_comment_stays_the_owner():
    assert owner({"@type": "BlogPosting", "author": JO, "comment": [{"author": JO}]}) == {"name": "Jo Bloggs"}


def test_an_employers_founder_does_not_displace_the_owner():
    assert owner(JO, FIRM | {"founder": {"@type": "Person", "name": "Al Chief"}}) == {"name": "Jo Bloggs"}
