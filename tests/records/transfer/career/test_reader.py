"""The reader on invented CVs, each laid out in another way."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.transfer.career.opening import open_cv
from records.transfer.career.reader import read_career
from records.transfer.read.files import Files
from records.transfer.report import Invalid
from tests.invented_files import BOLD, HEADING, PLAIN, drawn_pdf, paragraph, word_file

SENTENCE = "Mapped the harbours of the north coast with a sonar that the team had built."


def read(content, name="cv.md"):
    data = content if isinstance(content, bytes) else content.encode()
    return read_career(open_cv(Files(name, {name: lambda: io.BytesIO(data)}), name))


def fields(career, kind, names=("title", "organisation", "start", "end")):
    return [tuple(map(entry.get, names)) for entry in career.entries if entry.kind == kind]


JOBS = [("Senior Surveyor", "Tidewell", "2021-03", ""), ("Chart Drafter", "Orchard Maps", "2018", "2021")]
LAYOUTS = {
    "role first": "### {role}\n{firm}, Bergen, Norway\n{dates}\n\n- {text}",
    "employer first": "**{firm}** | Bergen, Norway\n*{role}* | {dates}\n\n- {text}",
    "one line": "### {role}, {firm} ({dates})\n{text}",
    "at": "**{role} at {firm}**, {dates}\n\n{text}",
    "dates first": "{dates}\n**{firm}**\n{role}\n\n{text}",
    "a list": "* {dates}: {role}\n  * {firm}\n  * {text}",
    "a table": "<table><tr><td>{dates}</td><td><p><b>{role}</b></p><p>{firm}</p><p>{text}</p></td></tr></table>",
    "labels": "{dates}\nCompany: {firm}\nPosition: {role}\n\n{text}",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_role_and_employer_are_found_in_either_order(layout):
    given = [("Senior Surveyor", "Tidewell", "March 2021 – present"), ("Chart Drafter", "Orchard Maps", "2018 – 2021")]
    entries = (LAYOUTS[layout].format(role=role, firm=firm, dates=dates, text=SENTENCE) for role, firm, dates in given)
    career = read("# Mara Quill\n\n## Experience\n\n" + "\n\n".join(entries))
    assert fields(career, "work") == JOBS
    assert fields(career, "work", ["highlights"]) == [(SENTENCE,)] * 2


@pytest.mark.parametrize(
    ("name", "work", "role", "firm", "dates", "studies", "degree", "school"),
    [
        (
            "Jana Voß",
            "Berufserfahrung",
            "Softwareentwicklerin",
            "Möwe GmbH",
            "seit 03/2019",
            "Ausbildung",
            "Bachelor Informatik",
            "Universität Küste",
        ),
        (
            "Inés Roca",
            "Experiencia laboral",
            "Ingeniera de datos",
            "Gaviota",
            "marzo 2019 - actualidad",
            "Formación",
            "Grado",
            "Universidad del Mar",
        ),
        (
            "Léa Morel",
            "Expérience",
            "Cheffe de projet",
            "Goéland",
            "depuis mars 2019",
            "Formation",
            "Licence",
            "Université du Port",
        ),
        (
            "Rita Lobo",
            "Experiência",
            "Enfermeira",
            "Hospital da Costa",
            "março 2019 - atual",
            "Formação",
            "Mestrado",
            "Universidade do Cais",
        ),
        (
            "Анна Лунина",
            "Опыт работы",
            "Инженер",
            "ООО Чайка",
            "с марта 2019",
            "Образование",
            "Бакалавр",
            "Морской университет",
        ),
        (
            "林晓雯",
            "工作经历",
            "软件工程师",
            "海鸥科技有限公司",
            "2019年3月 – 至今",
            "教育背景",
            "计算机科学学士",
            "海岸大学",
        ),
        (
            "ليلى حداد",
            "الخبرة العملية",
            "مهندسة برمجيات",
            "شركة النورس",
            "مارس 2019 – حتى الآن",
            "التعليم",
            "بكالوريوس",
            "جامعة الساحل",
        ),
        (
            "سارا کریمی",
            "سوابق کاری",
            "مهندس عمران",
            "شرکت البرز",
            "اسفند ۱۳۹۷ تا کنون",
            "تحصیلات",
            "کارشناسی",
            "دانشگاه ساحل",
        ),
        (
            "अनिता शर्मा",
            "कार्य अनुभव",
            "सॉफ्टवेयर इंजीनियर",
            "सागर समूह",
            "मार्च 2019 – वर्तमान",
            "शिक्षा",
            "स्नातक",
            "सागर विश्वविद्यालय",
        ),
    ],
)
def test_every_language_is_read(name, work, role, firm, dates, studies, degree, school):
    career = read(f"# {name}\n## {work}\n**{firm}**\n{role}\n{dates}\n## {studies}\n**{degree}**\n{school}\n2014")
    assert fields(career, "profile", ["title"]) == [(name,)]
    assert fields(career, "work") == [(role, firm, "2019-03", "")]
    assert fields(career, "education") == [(degree, school, "", "2014")]


def test_no_start_is_invented_and_one_year_of_work_is_not_current():
    career = read(
        "## Work\n### Pilot, Skarv\nuntil 2022\n### Deckhand, Ternen\n2016\n## Education\n### BSc, Skerry College\n2014"
    )
    assert fields(career, "work") == [("Pilot", "Skarv", "", "2022"), ("Deckhand", "Ternen", "2016", "2016")]
    assert fields(career, "education") == [("BSc", "Skerry College", "", "2014")]


def test_roles_under_one_employer_share_it():
    career = read(
        f"## Experience\n### Tidewell\n*Director* | 2021 – 2024\n- {SENTENCE}\n\n*Analyst* | 2018 – 2021\n- {SENTENCE}"
    )
    assert fields(career, "work") == [("Director", "Tidewell", "2021", "2024"), ("Analyst", "Tidewell", "2018", "2021")]


def test_a_date_in_a_sentence_or_under_another_heading_is_no_job():
    career = read(
        "## Experience\n### Pilot, Skarv\n2019 – 2023\n"
        "- Took the fleet from 2020 to 2022 through the worst winters on record.\n"
        "## Talks\n### Keynote Speaker, Harbour Congress\n2021 – 2022"
    )
    assert fields(career, "work") == [("Pilot", "Skarv", "2019", "2023")]


def test_the_lists_are_read():
    career = read(
        "## Skills\nLanguages: Python, C++\nSpoken: German (native), French (basic)\n"
        "## Awards\n- 2020: Tide Prize – Skerry University\n"
        "## Publications\n1. M. Quill and O. Vell. Counting seabirds from a moving boat. "
        "Coastal Notes, 2019. doi:10.1234/cn.7\n"
        f"## Projects\n### Riverkit\n{SENTENCE}"
    )
    assert fields(career, "skill", ["title", "tags"]) == [("Languages", "Python, C++")]
    assert fields(career, "language", ["title", "subtitle"]) == [("German", "native"), ("French", "basic")]
    assert fields(career, "award", ["title", "organisation", "date"]) == [("Tide Prize", "Skerry University", "2020")]
    paper = ("Counting seabirds from a moving boat", "2019", "10.1234/cn.7")
    assert fields(career, "publication", ["title", "date", "doi"]) == [paper]
    assert fields(career, "project", ["title", "highlights"]) == [("Riverkit", SENTENCE)]


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("# Curriculum Vitae\n## Dr. Mara van Quill, PhD", "Mara van Quill"),
        ("# MARA QUILL | mara@quill.example", "Mara Quill"),
        ("# Tom Baker\ntom.baker@quill.example", "Tom Baker"),
        ("Name: Mara Quill", "Mara Quill"),
        ("# Senior Surveyor\nUpdated on a Tuesday.", ""),
    ],
)
def test_the_owner_is_named_only_by_a_name(top, name):
    assert read(f"{top}\n## Experience\n### Pilot, Skarv\n2019").entries[0].get("title") == name


def _main_column(x):
    return [
        (x, 100, "EXPERIENCE", HEADING),
        *((x, 130, "Tidewell", BOLD), (470, 130, "March 2021 – present", PLAIN), (x, 142, "Senior Surveyor", PLAIN)),
        (x, 156, f"• {SENTENCE}", PLAIN),
        *((x, 190, "Orchard Maps", BOLD), (505, 190, "2018 – 2021", PLAIN), (x, 202, "Chart Drafter", PLAIN)),
        (x, 216, f"• {SENTENCE}", PLAIN),
    ]


def test_each_column_of_a_pdf_is_read_whole():
    spaced = f"{HEADING} 4 Tc"  # level with the first job's dates
    sidebar = [(30, 130, "SKILLS", spaced), (30, 156, "Sonar", PLAIN), (30, 170, "QGIS", PLAIN)]
    sidebar += [(30, 202, "EDUCATION", spaced), (30, 216, "Skerry College", BOLD), (30, 228, "BSc, 2014", PLAIN)]
    rows = sorted([(30, 60, "Mara Quill", "/Bold 24 Tf"), *sidebar, *_main_column(200)], key=lambda one: one[1])
    career = read(drawn_pdf(rows), "cv.pdf")
    assert fields(career, "work") == JOBS
    assert fields(career, "skill", ["title", "tags"]) == [("Skills", "Sonar, QGIS")]
    assert fields(career, "education") == [("BSc", "Skerry College", "", "2014")]
    assert career.entries[0].get("title") == "Mara Quill"


def test_a_column_of_dates_stays_with_its_entries_over_pages_and_lines():
    def page(number, *rows):
        return [*rows, (50, 820, f"Mara Quill, page {number}", PLAIN), (50, 500, "unreadably small", "/Plain 1 Tf")]

    first = page(
        1,
        *((50, 60, "Mara Quill", "/Bold 24 Tf"), (150, 100, "Experience", HEADING)),
        *((50, 130, "March 2021 –", PLAIN), (150, 130, "Senior Surveyor", BOLD)),
        *((50, 142, "present", PLAIN), (150, 142, "Tidewell", PLAIN), (150, 156, SENTENCE, PLAIN)),
    )
    second = page(
        2,
        *((50, 60, "2018 –", PLAIN), (150, 60, "Chart Drafter", BOLD)),
        *((50, 72, "2021", PLAIN), (150, 72, "Orchard Maps", PLAIN), (150, 86, SENTENCE, PLAIN)),
    )
    career = read(drawn_pdf(first, second), "cv.pdf")
    assert fields(career, "work") == JOBS
    assert "page" not in career.document.text and "unreadably" not in career.document.text


def test_a_word_file_is_read_as_it_prints():
    lines = [
        *(paragraph("EXPERIENCE", "<w:b/>"), paragraph("Senior Surveyor\tMarch 2021 – present", "<w:b/>")),
        *(paragraph("Tidewell"), paragraph(SENTENCE), paragraph("Asked to leave.", "<w:vanish/>")),
        *(paragraph("Chart Drafter\t2018 – 2021", "<w:b/>"), paragraph("Orchard Maps"), paragraph(SENTENCE)),
    ]
    career = read(word_file("".join(lines), header=paragraph("Mara Quill")), "cv.docx")
    assert fields(career, "work") == JOBS and career.entries[0].get("title") == "Mara Quill"
    assert "Asked" not in career.document.text


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
REFUSED = {
    "scan.pdf": (drawn_pdf([(50, 50, "1", PLAIN)]), "run OCR"),
    "locked.pdf": (drawn_pdf(_main_column(50), trailer=LOCK), "password"),
    "long.pdf": (drawn_pdf(*[[]] * 41), "40 pages"),
    "broken.pdf": (b"%PDF-1.4 and no more", "Export it again"),
    "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as .docx"),
    "long.txt": (b"line\n" * 7000, "too large"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_says_what_to_do(name):
    with pytest.raises(Invalid, match=REFUSED[name][1]):
        read(REFUSED[name][0], name)


PIECES = [
    *("\n## Experience\n", "\n## Education\n", "\n## Skills\n", "\n## Awards\n", "\n## Projects\n", "\n## Papers\n"),
    *("\n", "\n\n", "\n- ", "\n### ", "**", " | ", ", ", ": ", " at ", "(", ")", '"', "    ", "–", "."),
    *("2019", "2018 – 2021", "since May 2020", "Engineer", "Skarv Ltd", "BSc", "Norway", "German", "工程师", SENTENCE),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_every_name_stands_in_the_words_that_it_points_at(markdown):
    career = read(markdown)
    for entry in career.entries[1:]:
        for name in {"title", "organisation"} & {name for name in entry.values if entry.spans[name]}:
            pointed = " ".join(career.document.text[start:end] for start, end in entry.spans[name])
            assert pointed.split() == entry.get(name).split()


DATED = f"# Mara Quill\n\n## Experience\n\n### Senior Surveyor, Tidewell\nMarch 2021 – present\n\n- {SENTENCE}\n\n"


@pytest.mark.parametrize(
    "more",
    [
        "## Technology Experience\n\n- Oracle SQL 11\n- Oracle SQL Developer\n- Perl\n",
        "## Activities\n\n### Maths Olympiad, Skerry Institute\n2015\n\n- Silver medal\n",
    ],
)
def test_a_list_of_other_things_gives_no_post(more):
    career = read(DATED + more)
    assert fields(career, "work") + fields(career, "volunteer") == JOBS[:1]


def test_a_legal_form_is_no_province():
    career = read(DATED + f"### Software Engineer\nNorra Sjöfart AB | 2018 – 2021\n\n- {SENTENCE}")
    assert fields(career, "work", ["organisation", "location"])[1] == ("Norra Sjöfart AB", "")


def test_towns_at_the_right_edge_stay_with_their_rows():
    placed = [(50, 40, "Mara Quill", HEADING), (50, 70, "Education", HEADING)]
    for number, town in enumerate(["Bergen", "Tromso", "Bodo", "Alta"]):
        y = 100 + 50 * number
        placed += [(50, y, f"Master of Science in Harbour Engineering, {2020 - 2 * number}", BOLD)]
        placed += [(50, y + 12, SENTENCE, PLAIN), (450, y - 2, f"University of {town}", PLAIN)]
        placed += [(450, y + 9, f"{town}, Norway", PLAIN)]
    schools = fields(read(drawn_pdf(placed), "cv.pdf"), "education", ["organisation"])
    assert schools == [(f"University of {town}",) for town in ["Bergen", "Tromso", "Bodo", "Alta"]]


def test_a_heading_may_be_typed_with_a_no_break_space():
    career = read("# Mara Quill\n\n## Experience\n\n###\xa0Chart Drafter\nOrchard Maps\n2018 – 2021")
    assert fields(career, "work") == JOBS[1:]


@pytest.mark.parametrize("below", ["November 19", "1. Omar Vell"])
def test_a_day_or_a_numbered_person_is_no_organisation(below):
    career = read(f"# Mara Quill\n\n## Experience\n\n### Thesis Examiner\n{below}\n2018 – 2021")
    assert not any(entry.get("organisation") for entry in career.entries)
