import io
import zipfile

from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.admin_imports import imported, reviewed
from tests.records.transfer.sites import page

URL = "/admin/transfer/"
PRIVATE = {"resume.json": {"basics": {"name": "Omar", "phone": "555 0100"}}}


def downloaded_resume(client):
    return zipfile.ZipFile(io.BytesIO(client.get(f"{URL}?download").getvalue())).read("resume.json").decode()


def test_the_owner_imports_and_exports_private_details(owner):
    assert "1 added" in imported(owner, reviewed(owner, PRIVATE))
    assert "555 0100" in downloaded_resume(owner)


def test_an_editor_exports_without_them_and_cannot_import(load, client, django_user_model):
    load(PRIVATE)
    assert client.get(f"{URL}?download").status_code == 302
    client.force_login(user := django_user_model.objects.create(username="ida", is_staff=True))
    assert client.get(f"{URL}?download").status_code == 403
    user.groups.add(Group.objects.get(name="Editors"))
    assert "Omar" in (resume := downloaded_resume(client)) and "555" not in resume
    assert client.post(URL, {"file": SimpleUploadedFile("a.json", b"{}")}).status_code == 403


def test_a_files_words_stay_text(owner):
    shown = owner.read(reviewed(owner, {"articles/a.md": page("title: A\ndate: <b>soon</b>")}))
    assert "&lt;b&gt;soon" in shown and "<b>soon" not in shown


def test_the_page_stands_in_the_menu_and_keeps_its_address(admin_client):
    assert reverse("admin:transfer") == URL
    assert f'href="{URL}"' in admin_client.get("/admin/records/").text
