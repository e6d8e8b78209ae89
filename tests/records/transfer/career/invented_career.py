"""One invented person's CV, in the forms in which people have theirs."""

import json

from django.apps import apps
from markdown_it import MarkdownIt

from records.models import Kind, Translation
from tests.invented_files import PLAIN, drawn_pdf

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
    """A heading is larger, and bold."""
    placed = []
    for number, line in enumerate(markdown.splitlines()):
        level = len(line) - len(line.lstrip("#"))
        placed.append((50, 40 + 14 * number, line.lstrip("# "), f"/Bold {22 - 4 * level} Tf" if level else PLAIN))
    return drawn_pdf(placed)


def jobs(lang="en"):
    """The public ones, by employer."""
    texts = Translation.objects.public().filter(record__kind=Kind.WORK, lang=lang)
    return {text.organisation: text for text in texts.order_by("record__position", "pk")}


def tables_with(*words):
    """The models that hold any of the words, in any column."""
    rows = {model.__name__: json.dumps(list(model._base_manager.values()), default=str) for model in apps.get_models()}
    return {name for name, text in rows.items() if any(word in text for word in words)}
