from records.models import Kind

PAPER = {"slug": "ebb", "date": "2021-03", "authors": ["Omar Vell", "Ada Quill"], "doi": "10.1234/ebb"}


def test_publications_stand_by_year_with_their_bibtex(visit, write):
    write(Kind.PUBLICATION, title="Ebb & flow", organisation="Tides", record=PAPER)
    write(Kind.PUBLICATION, title="From the resume", record={"date": "2023"})
    write(Kind.PUBLICATION, title="Unsent", draft=True, record={"slug": "unsent", "date": "2024"})
    page = visit("/en/publications/")
    assert [heading.text for heading in page.all("h2")][:2] == ["2023", "2021"] and "Unsent" not in page.html
    assert "title = {{Ebb \\& flow}}" in page.main and "author = {Omar Vell and Ada Quill}" in page.main
    assert page.one("a", href="https://doi.org/10.1234/ebb") and "From the resume" in visit("/en/cv/").main
    assert "/en/publications/ebb/" in visit("/sitemap.xml").html


def test_a_paper_has_scholarly_tags(visit, write):
    record = PAPER | {"bibtex": "@inproceedings{a, pages={11--19}}", "file": "files/a.pdf"}
    write(Kind.PUBLICATION, title="Ebb", organisation="Port Days", summary="We measured it.", record=record)
    page = visit("/en/publications/ebb/")
    assert [
        (tag["name"][9:], tag["content"]) for tag in page.all("meta") if (tag["name"] or "").startswith("citation_")
    ] == [
        ("title", "Ebb"),
        ("author", "Omar Vell"),
        ("author", "Ada Quill"),
        ("publication_date", "2021/03"),
        ("conference_title", "Port Days"),
        ("firstpage", "11"),
        ("lastpage", "19"),
        ("doi", "10.1234/ebb"),
        ("pdf_url", "http://testserver/media/files/a.pdf"),
    ]
    assert "Abstract" in page.main and "ScholarlyArticle" in page.html


def test_a_talk_is_announced_before_its_day_and_news_waits(visit, write):
    write(Kind.TALK, title="On quays", organisation="Port Days", record={"slug": "quays", "date": "2999"})
    write(Kind.NEWS, title="Soon", record={"slug": "soon", "date": "2999"})
    assert "Port Days" in visit("/en/talks/quays/").main and "On quays" in visit("/fa/").main
    visit("/en/news/soon/", status=404)


def test_a_free_page_is_in_the_menu_and_found_by_search(visit, write):
    write(Kind.PAGE, title="Software", body="I wrote a tide clock.", record={"slug": "software"})
    write(Kind.PAGE, title="Plans", draft=True, record={"slug": "plans"})
    assert visit("/en/").one("a", href="/en/software/").text == "Software" and "Plans" not in visit("/en/").html
    assert "tide clock" in visit("/de/software/").main and "Software" in visit("/en/search/?q=clock").main
    visit("/en/plans/", status=404)


def test_the_cv_has_markdown_and_a_grade(visit, write):
    write(
        Kind.EDUCATION,
        title="PhD",
        score="Distinction",
        summary="On *tides* <b>",
        highlights=["[Thesis](https://a.example)"],
    )
    page = visit("/en/cv/")
    assert page.one("em").text == "tides" and page.one("a", href="https://a.example").text == "Thesis"
    assert "Grade: Distinction" in page.main and "<b>" in page.main
