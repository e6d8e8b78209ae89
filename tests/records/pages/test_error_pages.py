from django.test import Client

from tests.site_visitor import Page


def test_a_form_without_its_cookie_gets_its_words_back_but_no_password(db):
    form = {"username": "\n<b>ada</b>", "password": "hunter2", "csrfmiddlewaretoken": "stale"}
    response = Client(enforce_csrf_checks=True).post("/admin/login/", form, headers={"Accept-Language": "de"})
    page = Page(response.text)
    assert (response.status_code, page.one("h1").text) == (403, "Das ist nicht angekommen")
    assert page.one("textarea").text == "\n\n<b>ada</b>"  # a browser drops the first line break
    assert "hunter2" not in page.html


def test_an_unreadable_or_forbidden_request_gets_a_page(client, visit, django_user_model):
    assert "could not be read" in visit("/admin/?q=%00", status=400).main
    client.force_login(django_user_model.objects.create_user("guest", is_staff=True))
    assert "lacks the permission" in visit("/admin/records/article/", status=403).main


def test_the_lockout_says_how_long_to_wait(client, db, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        response = client.post("/admin/login/", {"username": "ada", "password": "guessed"})
    assert (response.status_code, response["Retry-After"]) == (429, "900")
    assert "try again in 15 minutes" in Page(response.text).main


def test_a_paste_of_20_mb_in_the_admin_comes_back_in_its_form(admin_client):
    body = "All these words. " * 1_200_000
    response = admin_client.post("/admin/records/article/add/", {"title": "Long", "original": "en", "body": body})
    assert (response.status_code, body.strip() in response.text, "errorlist" in response.text) == (200, True, True)
