from records.models import Kind


def test_results_link_to_their_pages_and_mark_the_words(visit, write):
    write(title="Bread", body="We forecast <b>demand</b> & waste for 1 < 2 shops.", record={"slug": "bread"})
    job = write(Kind.WORK, title="Forecasting lead", organisation="Mill")
    write(title="Other", body="Nothing of note.")
    page = visit("/en/search/?q=forecasts")
    links = {link["href"] for link in page.all("a") if link.text in ("Bread", "Other", job.heading)}
    assert links == {"/en/articles/bread/", job.record.path("en")}
    assert [mark.text for mark in page.all("mark")] == ["forecast"]
    assert "demand & waste for 1 < 2 shops" in page.main
    assert page.all("a", href="/fa/search/?q=forecasts")


def test_words_are_found_however_they_are_typed(visit, write):
    write(lang="fa", title="نان", body="کیفیت داده مهم است.")
    write(lang="zh", title="面包", body="我们预测面包的需求。")
    assert [mark.text for mark in visit("/fa/search/?q=كيفيت").all("mark")] == ["کیفیت"]
    assert [mark.text for mark in visit("/zh/search/?q=需求").all("mark")] == ["需求"]


def test_no_result_and_bad_queries_get_a_reason(visit):
    page = visit('/en/search/?q="><b>%00')
    assert "No page holds those words" in page.main
    assert page.one("input", type="search")["value"] == '"><b>'
    assert "The limit is 1000 characters" in visit(f"/en/search/?q={'a' * 1001}", status=400).main
