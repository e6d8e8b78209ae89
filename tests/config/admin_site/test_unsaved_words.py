import pytest
from django.contrib.auth.models import User

from records.models import Record, Translation
from tests.admin_users import MARKUP, Inputs
from tests.records.admin.test_record_admin import page_of, translation_of

TYPED = f"Hours of work {MARKUP}"


def returned(response, reason):
    assert reason in response.text and "readonly>\nHours of work &lt;img" in response.text
    assert MARKUP not in response.text and not Translation.objects.filter(body=TYPED)
    return {name: value for name, value in Inputs(response.text).values.items() if name}


@pytest.mark.parametrize(
    ("form", "meanwhile", "reason"),
    [
        (page_of, lambda text: page_of(text).replace("change", "delete"), "It was deleted"),
        (translation_of, lambda text: page_of(text).replace("change", "delete"), "It was deleted"),
        (translation_of, lambda text: translation_of(text) + "delete/", "This translation was deleted"),
        (translation_of, lambda text: translation_of(text) + "promote/", "was made the original"),
        (page_of, lambda text: translation_of(text) + "promote/", "Another language became the original"),
    ],
)
def test_words_come_back_when_their_text_has_gone(editor, owner, write, form, meanwhile, reason):
    text = write(title="Terns")
    write(lang="fa", record=text.record, title="پرستو")
    sent = editor.open(form(text)) | {"body": TYPED}
    owner.post(meanwhile(text), {"post": "yes"})
    again = returned(editor.post(form(text), sent), reason)
    returned(editor.post(form(text), again), reason)


def test_words_outlast_a_sign_in(editor, write):
    url = page_of(write(title="Terns"))
    sent = editor.open(url) | {"body": TYPED}
    editor.logout()
    again = returned(editor.post(url, sent), "Your sign-in expired")
    editor.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
    editor.cookies["csrftoken"] = "renewed0" * 4  # as a real sign-in does
    editor.handler.enforce_csrf_checks = True
    again = returned(editor.post(url, again), "You signed in again")
    editor.save(url, again)
    assert Translation.objects.get().body == TYPED


def test_another_sites_request_gets_no_button(editor, write):
    url = page_of(write(title="Terns"))
    sent = editor.open(url) | {"slug": "theirs"}
    editor.handler.enforce_csrf_checks = True
    response = editor.post(url, sent, headers={"Origin": "https://elsewhere.example"})
    assert response.status_code == 403 and "Save again" not in response.text
    assert Record.objects.get().slug != "theirs"
