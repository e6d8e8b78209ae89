import zipfile

import pytest
from playwright.sync_api import expect

from records.models import Record, Translation
from records.transfer import import_site
from tests.records.transfer import sites


def choose(page, files):
    page.set_input_files("#id_file", {"name": "site.zip", "mimeType": "application/zip", "buffer": sites.zipped(files)})


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse")  # the test server is not an ASGI one
def test_a_site_moves_in_and_out(page, live_server, admin_client, tmp_path, violations):
    import_site(sites.write_files(tmp_path / "demo", {"articles/bread.md": sites.page()}), demo=True)
    page.context.add_cookies([{"name": "sessionid", "value": admin_client.session.session_key, "url": live_server.url}])
    page.goto(f"{live_server.url}/admin/transfer/")
    report = page.locator("#transfer-report")
    expect(page.get_by_label("Remove the demo")).to_be_checked()

    choose(page, {"articles/a.md": sites.page("title: A\ndate: soon")})
    page.get_by_role("button", name="Review it first").click()
    expect(report.locator("td")).to_contain_text(["articles/a.md", "date", "is not a date"])

    choose(page, {"resume.json": sites.RESUME})
    page.get_by_role("button", name="Review it first").click()
    expect(report).to_contain_text("nothing was saved")
    assert Record.objects.get().demo

    assert violations(page) == []
    page.get_by_label("Drafter").uncheck()

    held = []
    page.route("**/admin/transfer/", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Import now").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("button", name="Review it first")).to_be_disabled()
    held[0].continue_()
    expect(report).to_contain_text("3 added")
    assert [text.title for text in Translation.objects.filter(draft=True)] == ["Drafter"]
    expect(page.get_by_label("Remove the demo")).to_have_count(0)
    assert violations(page) == []

    with page.expect_download() as download:
        page.get_by_role("link", name="Download a zip").click()
    assert zipfile.ZipFile(download.value.path()).namelist() == ["resume.json", "site.json"]

    page.context.add_cookies([{"name": "django_language", "value": "fa", "url": live_server.url}])
    page.reload()
    choose(page, {"articles/a.md": sites.page("title: A\ndate: soon")})
    page.get_by_role("button", name="نخست بازبینی").click()
    expect(report).to_contain_text("تاریخ نیست")
