from uuid import uuid4

from playwright.sync_api import expect

from assistant.admin import inbox
from assistant.admin.labels import OUTCOMES
from assistant.models import Turn
from tests.browser.test_admin import sign_in  # noqa: F401


def test_the_log_shows_its_times_whole_and_gives_each_outcome_a_colour(sign_in):  # noqa: F811
    for outcome in OUTCOMES:
        question = f"Has she read https://example.com/{'long' * 20} and could she tell me all about it?"
        Turn.objects.create(question=question, lang="pt", conversation=outcome, outcome=outcome, score=0.5, vote=-1)
    page = sign_in(viewport={"width": 1280, "height": 800})
    page.goto("/admin/assistant/turn/")
    expect(page.locator(".field-when").first).to_be_in_viewport(ratio=1)
    assert page.locator(".results").evaluate("list => list.scrollWidth <= list.clientWidth")
    colours = page.locator("#result_list .badge").evaluate_all("all => all.map(b => getComputedStyle(b).background)")
    assert len(set(colours)) == len(OUTCOMES)


def test_an_answer_goes_from_the_inbox_to_the_questions_page(sign_in, violations):  # noqa: F811
    group = uuid4()
    for question in ("Does she know Rust?", "Does she know Rust?", "Does she know Ruby?"):
        Turn.objects.create(question=question, lang="en", outcome="unknown", group=group)
    page = sign_in()
    page.goto("/admin/assistant/inbox/")
    assert violations(page) == []
    page.get_by_role("button", name="Not the same question").click()
    expect(page.locator(".group")).to_have_count(2)
    page.get_by_role("link", name="Answer it").first.click()
    page.get_by_label("Your answer").fill("Not yet.")
    page.get_by_role("button", name="Save", exact=True).first.click()
    expect(page.get_by_role("link", name="Reload")).to_be_visible()
    inbox.tidy(60)
    page.get_by_role("link", name="Reload").click()
    expect(page.locator(".group h2")).to_have_text(["1× Does she know Ruby?"])
    page.goto("/en/")
    page.get_by_role("link", name="Questions").click()
    expect(page.get_by_role("article")).to_contain_text("Not yet.")
    assert violations(page) == []
