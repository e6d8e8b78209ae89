from datetime import timedelta
from urllib.parse import quote

from django.utils import timezone

from content.page_search import find_pages
from records.models import Kind, Translation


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


FORMS = [
    ("en", "We moved to PostgreSQL.", "postgres", "PostgreSQL"),
    ("en", "One company was first.", "companies", "company"),
    ("en", "An e-commerce shop.", "ecommerce", None),
    ("en", "The bill was £42,000.", "42000", "42,000"),
    ("en", "The bill was 51000 pounds.", "51.000", "51000"),
    ("de", "Eine Großbäckereikette wuchs.", "Bäckerei", "Großbäckereikette"),
    ("de", "Es waren 3,5 Tage.", "3.5", "3,5"),
    ("fr", "La facture était de 64\u202f000 livres.", "64000", "64 000"),
    ("hi", "बिल 4,20,000 रुपये था।", "४२००००", "4,20,000"),
    ("fa", "هزینه ۷۳٬۰۰۰ پوند بود.", "73000", "۷۳٬۰۰۰"),
    ("fa", "مدل پیش‌بینی ساخته شد.", "پیشبینی", "پیش‌بینی"),
    ("fa", "یک نرم افزار نوشت.", "نرمافزار", None),
    ("fa", "در کتابخانه کار کرد.", "کتاب‌خانه", "کتابخانه"),
    ("ar", "عملت بالمستودعات.", "مستودع", "بالمستودعات"),
    ("zh", "我们预测面包的需求。", "預測", "预测"),
    ("zh", "她負責圖書館的翻譯。", "图书馆", "圖書館"),
]


def test_starts_compounds_numbers_and_both_chinese_scripts_are_found(visit, write):
    texts = [write(lang=lang, title="—", body=body) for lang, body, _, _ in FORMS]
    for text, (lang, _, query, marked) in zip(texts, FORMS, strict=True):
        assert [found for found, _ in find_pages(query, lang)][:1] == [text], query
        marks = [mark.text for mark in visit(f"/{lang}/search/?q={quote(query)}").all("mark")]
        assert not marked or marks[0] == marked


def test_a_whole_word_comes_first_and_short_words_and_numbers_match_only_whole(write):
    for title in (
        "Microsystem",
        "Systemwide",
        "System",
        "Accurate",
        "Google",
        "C++",
        "It took 142000 or 42000.5 steps",
    ):
        write(title=title)
    assert [text.title for text, _ in find_pages("system", "en")] == ["System", "Systemwide", "Microsystem"]
    assert [list(find_pages(query, "en")) for query in ("go", "c", "4200", "rate")] == [[], [], [], []]


def test_the_looser_search_follows_edits_and_shows_nothing_hidden(write):
    text = write(title="PostgreSQL")
    write(title="PostgreSQL later", publish_at=timezone.now() + timedelta(days=1))
    assert [found for found, _ in find_pages("postgr", "en")] == [text]
    text.title = "Kubernetes"
    text.save()
    assert (list(find_pages("postgr", "en")), len(find_pages("kube", "en"))) == ([], 1)
    Translation.objects.update(draft=True)
    assert list(find_pages("kube", "en")) == []


def test_every_match_is_counted_and_has_a_place_on_some_page(visit, write):
    write(title="Long", body="\n\n".join(f"## Part {n}\n\nThe ferries run on day {n}." for n in range(110)))
    for number in range(25):
        write(title=f"Note {number}", body="Among many other things of small note, the ferries were late.")
    first, second = (visit(f"/en/search/?q=ferry&page={number}") for number in (1, 2))
    titles = [[heading.text for heading in page.all("h2") if heading["class"] == "title"] for page in (first, second)]
    assert "Results: 26" in first.main and "Results: 26" in second.main
    assert (len(titles[0]), len(titles[1]), len({*titles[0], *titles[1]})) == (20, 6, 26)
    assert first.one("a", rel="next")["href"] == "?q=ferry&page=2"
    assert all("Results: 26" in visit(f"/en/search/?q=ferry&page={odd}").main for odd in ("9", "x", "-1"))


def test_a_snippet_shows_code_and_tables_as_a_reader_sees_them(write):
    code = "```python\ndef __init__(self, *a, **b): <T>\n```"
    write(body=f"Moor the *boat. Then* rest.\n\n{code}\n\n| Tide | Hour |\n| --- | --- |\n| **Ebb** | 6 |\n\nDone.")
    [(_, snippet)] = find_pages("moor", "en")
    assert snippet == "Moor the boat. Then rest. def __init__(self, *a, **b): <T> Tide · Hour Ebb · 6 Done."
