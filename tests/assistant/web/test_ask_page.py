import limits
import pytest

from assistant.models import Controls, NoticeWording, Turn

pytestmark = pytest.mark.django_db(transaction=True)
QUESTION, FELL = "How much did food waste fall at the bakery?", "Food waste at the bakery fell by 23%"
OWN = {"Sec-Fetch-Site": "same-origin"}


@pytest.fixture
def text(write, owner, settings):
    settings.CHAT_RATE_LIMITS = limits.parse_many("10000/minute")
    return write(title="Bakery forecasts", body=f"{FELL}.", record={"slug": "bread"}, embed=True)


@pytest.fixture
def ask(client, text):
    def ask(question=QUESTION, headers=OWN, **fields):
        client.handler.enforce_csrf_checks = True
        response = client.post("/en/ask/", {"q": question, **fields}, headers=headers)
        assert (response.status_code, dict(response.cookies)) == (303, {})
        return response.url.partition("#")[0]

    return ask


def test_an_answer_has_links_and_reading_it_again_asks_nothing(ask, visit, model):
    Controls.objects.create(pk=1, lab=False)
    model.reply = f"{FELL} [1]. Profit rose by 7719 crowns [1]."
    address = ask()
    for page in (visit(address), visit(address)):
        assert FELL in page.main and "7719" not in page.html
        assert page.one("a", **{"class": "cite"})["href"].startswith("/en/articles/bread/#:~:text=Food%20waste")
    assert (len(model.calls), Turn.objects.get().channel) == (1, "page")


def test_a_follow_up_joins_the_conversation_and_the_earlier_page_stays_as_it_was(ask, visit):
    first = ask()
    second = ask("Tell me more", turn=first.partition("=")[2])
    assert Turn.objects.values("conversation").distinct().count() == 1
    assert QUESTION in visit(second).main and "Tell me more" in visit(second).main
    assert len(visit(first).all("section", **{"class": "turn"})) == 1


def test_what_the_owner_took_back_is_gone_from_the_answers_address(ask, visit, text):
    assert "23%" in visit(address := ask()).main
    text.draft = True
    text.save()
    assert "23%" not in visit(address).html and "no longer shown" in visit(address).main
    Turn.objects.update(channel="chat")
    assert all(QUESTION not in visit(path, status=404).html for path in (address, "/en/ask/?turn=x"))


def test_only_this_sites_form_asks(ask, visit):
    assert visit("/en/ask/?q=Why").one("textarea", name="q").text == "Why"
    foreign = [{"Sec-Fetch-Site": site} for site in ("cross-site", "same-site")]
    for headers in ({}, {"Origin": "null"}, {"Origin": "http://other.example"}, *foreign):
        assert visit("/en/ask/", {"q": "Why"}, status=403, headers=headers).one("textarea", name="q").text == "Why"
    assert not Turn.objects.exists()
    ask(headers={"Origin": "http://testserver"})


def test_the_chats_limits_hold_and_the_words_are_kept(ask, visit, settings):
    assert "6000" in visit("/en/ask/", {"q": "a" * 6001}, status=422, headers=OWN).main
    settings.CHAT_RATE_LIMITS = limits.parse_many("1/hour")
    ask()
    assert visit("/en/ask/", {"q": "Why"}, status=429, headers=OWN).one("textarea", name="q").text == "Why"
    Controls.objects.create(pk=1, enabled=False)
    assert not visit("/en/ask/", status=409).all("textarea")


def test_a_refusal_of_terms_has_the_owners_links_and_leads_to_the_form_with_its_turn(ask, visit, client, settings):
    Controls.objects.create(pk=1, booking_url="https://cal.example/ada")
    for code in ("refused", "rate-limited"):
        NoticeWording.objects.create(lang="en", code=code, text="<b>See</b> [my rates](https://ada.example/rates).")
    page = visit(ask("What is the day rate at https://visitor.example/?"))
    assert page.one("p", class_="notice").text == "<b>See</b> my rates." and page.one(
        "a", href="https://ada.example/rates"
    )
    assert not page.all("a", href="https://visitor.example/")
    ways = [link["href"] for link in page.all("a", class_="button")]
    assert ways == [f"/en/contact/?turn={Turn.objects.get().pk}", "https://cal.example/ada"]

    settings.CHAT_RATE_LIMITS = limits.parse_many("0/minute")
    assert visit("/en/ask/", {"q": "Hi"}, status=429, headers=OWN).one("a", href="https://ada.example/rates")
    problem = client.post("/api/chat", {"question": "Hi", "lang": "en"}, "application/json").json()
    assert (problem["detail"], len(problem["links"])) == ("<b>See</b> my rates (https://ada.example/rates).", 1)
