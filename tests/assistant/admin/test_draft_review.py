import re
from decimal import Decimal

import pytest
from django.contrib.auth.models import User

from assistant.admin.draft_checks import findings
from assistant.models import Charge, Controls
from assistant.tasks import draft_translations
from content.models import Chunk
from records.admin.states import admin_url
from records.machine_drafts import MachineDraft
from records.models import Kind, PrivateDetails, Record, Translation
from tests.admin_users import Person
from tests.scripted import Reply

ALL = "/admin/records/drafts/"
BODY = """## Terns

We counted 14 nests on [the ledge](/en/ledge/).

- first boat
- second boat

```python
count(nests)
```

The wind dropped at night."""


def parts(call):
    return re.split(r"\s*⟦\d+⟧\n", call.body["messages"][1]["content"])[1:]


def translator(call):
    return Reply([f"⟦{number}⟧\nzz {words}\n\n" for number, words in enumerate(parts(call), 1)])


def sent(model):
    found = [words for call in model.calls for words in parts(call)]
    model.calls.clear()
    return found


def page(text):
    return f"{ALL}{text.record_id}/de/"


def draft(person, text, **more):
    person.post(page(text), {"ask": "", **more})
    draft_translations()
    return MachineDraft.objects.filter(record=text.record_id).first()


def edit(person, text, body):
    person.save(admin_url(Kind.ARTICLE, "change", text.record_id), body=body)


def german():
    return Translation.objects.get(lang="de")


def states():
    return list(MachineDraft.objects.order_by("record").values_list("state", flat=True))


@pytest.fixture
def article(write, model):
    model.reply = translator
    return write(title="Terns", body=BODY, tags=["birds"])


def test_a_draft_keeps_its_markdown_and_is_nobodys_until_it_is_confirmed(editor, article, model, client):
    translation_page = admin_url(Kind.ARTICLE, "translate", article.record_id, "de")
    assert "Draft the translation" in editor.read(translation_page) + editor.read(page(article)) and not states()
    assert "being written" in editor.post(page(article), {"ask": ""}, follow=True).text and not model.calls
    draft_translations()
    assert "Machine-written, not confirmed" in editor.read(translation_page)
    editor.save(page(article), title="Seeschwalben")
    assert Translation.objects.count() == 1 and not Chunk.objects.filter(text__contains="zz")
    editor.save(page(article), confirm="1")
    assert german().body == re.sub(r"(?m)^(## |- |(?=We|The))", r"\1zz ", BODY) and german().tags == ["zz birds"]
    assert "Seeschwalben" in client.get(german().address()).text and german() in Translation.objects.for_assistant()
    assert Charge.objects.get().settled and not states() and not draft(editor, article)


@pytest.mark.parametrize("confirmed", [True, False])
def test_only_changed_paragraphs_are_redrafted_and_corrections_stay(editor, article, model, confirmed):
    corrected = draft(editor, article).words["body"].replace("zz first boat", "erstes Boot")
    corrected = corrected.replace("14 nests on", "14 Nester.\n\nAuf")
    editor.save(page(article), body=corrected, confirm="1" if confirmed else None)
    edit(editor, article, BODY.replace("second boat", "second ferry") + "\n\nWe left.")
    sent(model)
    assert draft(editor, article).words["body"] == corrected.replace("second boat", "second ferry") + "\n\nzz We left."
    assert sent(model) == ["second ferry", "We left."]
    assert [text.body for text in Translation.objects.public().filter(lang="de")] == [corrected] * confirmed


def test_what_may_not_be_said_is_not_sent(editor, write, article, model):
    Controls.objects.create(pk=1, never_say="Brindlewick")
    PrivateDetails.objects.create(record=write(Kind.PROFILE, title="Ada").record, phone="07700 900123")
    kept = "For **Brindle**wick.\n\nRing 07700 900123.\n\nMy day rate is £850."
    edit(editor, article, f"{kept}\n\nWe sailed.<!-- secret -->\n\n<div hidden>\n\nsecret\n\n</div>")
    assert draft(editor, article).words["body"] == f"{kept}\n\nzz We sailed."
    assert sent(model) == ["Terns", "birds", "We sailed."]
    assert editor.read(page(article)).count("kept from the chat model") == 3


def test_unpublished_text_is_sent_only_by_consent_and_an_excluded_one_never(editor, article, model):
    Translation.objects.update(draft=True)
    editor.post(ALL, {"lang": "de"})
    assert not draft(editor, article)
    Record.objects.update(excluded=True)
    assert not draft(editor, article, send_unpublished="on")
    Record.objects.update(excluded=False, overrides_refusal=True)
    assert not draft(editor, article, send_unpublished="on")
    Record.objects.update(overrides_refusal=False)
    assert draft(editor, article, send_unpublished="on").state == "ready"
    editor.save(page(article), confirm="1")
    assert german().draft


def test_a_text_that_is_withdrawn_while_it_waits_is_not_sent(editor, article, model):
    editor.post(ALL, {"lang": "de"})
    Translation.objects.update(draft=True)
    draft_translations()
    assert states() == ["stopped"] and not model.calls


def test_the_cap_stops_all_halfway_and_nothing_is_paid_twice(editor, write, model, settings):
    settings.CHAT_MAX_OUTPUT_TOKENS = 40
    long = " ".join(f"Boat {number} went out at dawn and came back." for number in range(4))
    for title, body in [("One", ""), ("Two", long), ("Three", "")]:
        write(title=title, body=body)

    def until_the_cap(call):
        settings.MONTHLY_BUDGET_USD = Decimal(0 if len(model.calls) == 2 else 5)
        return translator(call)

    model.reply = until_the_cap
    editor.post(ALL, {"lang": "de"})
    draft_translations()
    settings.MONTHLY_BUDGET_USD = Decimal(5)
    draft_translations()
    assert states() == ["ready", "capped", "capped"] and "monthly cap" in editor.read(ALL)
    editor.post(ALL, {"lang": "de"})
    draft_translations()
    assert states() == ["ready"] * 3 and len(found := sent(model)) == len(set(found))
    assert MachineDraft.objects.get(source__title="Two").words["body"] == long.replace("Boat", "zz Boat")


@pytest.mark.parametrize("reply", ["Sorry.", Reply(status=401), Reply(["⟦1⟧\nzz"], finish="length"), "⟦2⟧\nzz"])
def test_useless_replies_make_no_draft_and_soon_stop_the_rest(editor, write, model, reply):
    model.reply = reply
    for number in range(4):
        write(title=f"Text {number}")
    editor.post(ALL, {"lang": "de"})
    draft_translations()
    assert states() == ["failed"] * 4 and len(model.calls) == 3


def test_a_translation_that_someone_saves_meanwhile_stands(editor, owner, article):
    draft(editor, article)
    opened = editor.open(page(article))
    owner.save(admin_url(Kind.ARTICLE, "translate", article.record_id, "de"), title="Von Hand")
    refused = editor.post(page(article), opened | {"confirm": "1", "title": "Meine Worte"})
    assert refused.status_code == 409 and "Meine Worte" in refused.text
    draft_translations()
    assert german().title == "Von Hand" and not states()


def test_nobody_confirms_over_a_newer_correction_or_words_they_have_not_seen(editor, owner, article):
    draft(editor, article)
    editor.save(page(article), confirm="1")
    edit(owner, article, BODY + "\n\nWe left.")
    draft(editor, article)
    opened = editor.open(page(article))
    owner.save(admin_url(Kind.ARTICLE, "translate", article.record_id, "de"), title="Von Hand")
    assert "not confirmed yet" in editor.save(page(article), opened, confirm="1") and german().title == "Von Hand"
    words = draft(owner, article).words
    assert words["title"] == "Von Hand" and words["body"].endswith("zz We left.")
    assert editor.post(page(article), opened | {"confirm": "1", "summary": "x"}).status_code == 409


def test_stopping_keeps_finished_drafts_and_discarding_asks_first(editor, write, article):
    draft(editor, article)
    write(title="Auks")
    assert "still to be written: 1." in editor.post(ALL, {"lang": "de"}, follow=True).text
    editor.post(ALL, {"stop": ""})
    assert "go ahead" in editor.read(f"{page(article)}?discard") and states() == ["ready"]
    editor.post(f"{page(article)}?discard")
    assert not states()


def test_a_field_that_is_too_long_is_refused(editor, write, model):
    model.reply = "⟦1⟧\n" + "z" * 501
    draft(editor, text := write(title="Terns"))
    assert "at most 500" in editor.save(page(text), confirm="1")


def test_drafting_takes_the_right_to_change_the_text(article):
    stranger = Person(User.objects.create_user("stranger", is_staff=True))
    for url in (ALL, page(article)):
        assert stranger.get(url).status_code == stranger.post(url, {"ask": "", "lang": "de"}).status_code == 403


@pytest.mark.parametrize(
    ("lang", "words", "expected"),
    [
        ("fa", "ما با ماروبی در شیراز **۱۴** لانه را [شمردیم](/a/).", []),
        ("ru", "Мы [насчитали](/a/) **14** гнёзд с Марроуби в Ширазе.", []),
        ("de", "Wir [zählten](/a/) mit Marrowby **41** Nester in Shiraz.", ["have: 41", "out: 14"]),
        ("fr", "Nous avons [compté](/a/) **14** nids avec Quillon à Shiraz.", ["Quillon", "Marrowby"]),
        ("fr", "Nous avons [compté](/b/) 14 nids avec Marrowby à Shiraz.", ["/b", "/a", "formatting"]),
    ],
)
def test_what_differs_from_the_original(lang, words, expected):
    original = Translation(lang="en", body="## Nests\n\nWe [counted](/a/) **14** nests with Marrowby in Shiraz.")
    found = findings(original, Translation(lang=lang, body=f"## Zz\n\n{words}"), [])
    notes = [note for finding in found for note in finding.notes]
    assert len(notes) == len(expected) and all(part in note for part, note in zip(expected, notes, strict=True)), notes
