"""One invented person's CV, in the forms in which people have theirs."""

import json

from django.apps import apps
from markdown_it import MarkdownIt

from records.models import Kind, Translation

TOP = """\
# Mara Quill

Marine Engineer

mara@quill.example | Phone: +44 7700 900123

Address: 12 Larch Street, Whitby YO21 3EX

Date of birth: 14 March 1988
"""
SURVEYOR = """
### Senior Surveyor, Tidewell Ltd
March 2021 – present

- Mapped forty harbours with a sonar that the team built.
- Trained six apprentices in the reading of tide tables.
"""
DRAFTER = """
### Chart Drafter, Orchard Maps Ltd
2018 – 2021

- Drew the coastal charts that the ferries still use today.
"""
INTERN = """
### Research Intern, Lantern Labs Inc
2016 – 2017

- Counted the seabirds on three islands for a survey.
"""
EDUCATION = """
## Education

### BSc Oceanography, University of Skerry
2012 – 2015
"""
REST = """
## Memberships

I have long been a member of the Guild of Lighthouse Keepers, and I write its newsletter.

## References

Dr Ansel Brook, Director, Tidewell Ltd

ansel@brook.example, +44 7700 900456
"""
REFEREE = ("Ansel", "brook.example", "900456")
GERMAN = """\
# Mara Quill

Ingenieurin

## Berufserfahrung

### Leitende Ingenieurin, Tidewell Ltd
März 2021 – heute

- Sie hat vierzig Häfen mit einem Sonar vermessen, das die Gruppe selbst gebaut hat.
- Sie hat sechs Lehrlinge im Lesen der Gezeitentafeln ausgebildet.
"""
EMPLOYERS = ["Tidewell Ltd", "Orchard Maps Ltd", "Lantern Labs Inc"]


def experience(*jobs):
    return "\n## Experience\n" + "".join(jobs or (SURVEYOR, DRAFTER, INTERN))


def cv(*jobs):
    return TOP + experience(*jobs) + EDUCATION + REST


def as_html(markdown):
    return MarkdownIt().render(markdown)


def as_pdf(markdown):
    """The least PDF that holds the lines. A heading is larger, and bold."""
    drawn = []
    for number, line in enumerate(markdown.replace("–", "-").splitlines()):
        level = len(line) - len(line.lstrip("#"))
        font = f"/Bold {22 - 4 * level}" if level else "/Plain 9"
        drawn.append(f"BT {font} Tf 50 {800 - 14 * number} Td ({line.lstrip('# ')}) Tj ET")
    stream = "\n".join(drawn)
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
        "/Resources<</Font<</Plain 5 0 R/Bold 6 0 R>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        *(f"<</Type/Font/Subtype/Type1/BaseFont/{name}>>" for name in ("Helvetica", "Helvetica-Bold")),
    ]
    body, table = "%PDF-1.4\n", "xref\n0 7\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<</Size 7/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def jobs(lang="en"):
    """The public ones, by employer."""
    texts = Translation.objects.public().filter(record__kind=Kind.WORK, lang=lang)
    return {text.organisation: text for text in texts.order_by("record__position", "pk")}


def tables_with(*words):
    """The models that hold any of the words, in any column."""
    rows = {model.__name__: json.dumps(list(model._base_manager.values()), default=str) for model in apps.get_models()}
    return {name for name, text in rows.items() if any(word in text for word in words)}
