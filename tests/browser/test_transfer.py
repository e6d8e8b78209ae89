import zipfile

import pytest
from playwright.sync_api import expect

from records.models import Record, Translation
from records.tasks import run_imports
from records.transfer import import_site
from tests.records.transfer import sites


def upload(page, files):
    page.set_input_files("#id_file", {"name": "site.zip", "mimeType": "application/zip", "buffer": sites.zipped(files)})
    page.get_by_role("button", name="Review it first").click()


def let_the_worker_run(page):
    expect(page.locator("#transfer-wait")).to_contain_text("Waiting for its turn")
    run_imports()


@pytest.fixture
def signed_in(new_page, live_server, admin_client):
    def signed_in(**options):
        page = new_page(base_url=live_server.url, **options)
        cookie = {"name": "sessionid", "value": admin_client.session.session_key, "url": live_server.url}
        page.context.add_cookies([cookie])
        return page

    return signed_in


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse")  # the test server is not an ASGI one
def test_a_site_moves_in_and_out(signed_in, tmp_path, violations):
    import_site(sites.write_files(tmp_path / "demo", {"articles/bread.md": sites.page()}), demo=True)
    (page := signed_in()).goto("/admin/")
    report = page.locator("#transfer-report")
    page.get_by_label("A website").check()
    expect(page.locator("#id_file")).to_be_hidden()
    page.get_by_label("Other files").check()
    assert violations(page) == []

    upload(page, {"articles/a.md": sites.page("title: A\ndate: soon")})
    let_the_worker_run(page)
    expect(report.locator("td")).to_contain_text(["articles/a.md", "date", "is not a date"])

    page.go_back()
    upload(page, {"resume.json": sites.RESUME})
    let_the_worker_run(page)
    expect(report).to_contain_text("nothing was saved")
    assert Record.objects.get().demo and violations(page) == []

    page.get_by_label("Drafter").uncheck()
    page.get_by_role("button", name="Import now").click()
    let_the_worker_run(page)
    expect(report.get_by_role("link", name="See the answers")).to_be_visible()
    assert [text.title for text in Translation.objects.filter(draft=True)] == ["Drafter"]

    page.goto("/admin/transfer/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a zip").click()
    assert zipfile.ZipFile(download.value.path()).namelist() == ["resume.json", "site.json"]


def test_it_needs_no_javascript(signed_in):
    (page := signed_in(java_script_enabled=False)).goto("/admin/start/")
    upload(page, {"articles/a.md": sites.page()})
    let_the_worker_run(page)
    page.get_by_role("button", name="Import now").click()
    let_the_worker_run(page)
    expect(page.get_by_role("link", name="See the answers")).to_be_visible()
    assert Translation.objects.public().get().title == "Tides"
