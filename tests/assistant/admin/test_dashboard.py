import re
from decimal import Decimal

import pytest

from assistant.limits.budget import reserve, this_month
from assistant.models import Calibration, Month
from tests.admin_users import CONSOLE, INBOX


@pytest.mark.parametrize(
    ("spent", "warning"), [("3.99", None), ("4", "spent $4.00 of"), ("5", "cap of $5.00 is reached")]
)
def test_the_budget_warning_is_on_every_page(owner, settings, spent, warning):
    settings.MONTHLY_BUDGET_USD = Decimal(5)
    Month.objects.create(first_day=this_month(), spent=Decimal(spent))
    for page in map(owner.read, ["/admin/", "/admin/records/article/add/", INBOX]):
        assert warning in page if warning else "banners" not in page
    owner.logout()
    assert "banners" not in owner.read("/admin/")


def test_the_front_page_draws_its_charts_in_any_locale(owner, asked, write, settings):
    settings.MONTHLY_BUDGET_USD = Decimal(5)
    write(title="Terns")
    for outcome in ("answered", "answered", "answered", "unknown"):
        asked("?", outcome=outcome)
    reserve("chat", Decimal("2.1"))
    report = {"answerable": [0.9, 1.0, 0.3], "unanswerable": [0.0]}
    Calibration.objects.create(threshold=0.45, embedder="other", space=0, corpus=[], report=report)
    page = owner.read("/admin/")
    assert all(words in page for words in ("answered: 3", "$2.10", "2 of 3 reach the line", "have changed since"))
    owner.cookies["django_language"] = "de"
    page = owner.read("/admin/")
    heights = dict(re.findall(r'<rect class="(\w+)" x="[\d.]+" y="[\d.]+" width="[\d.]+" height="([\d.]+)"', page))
    assert (heights["answered"], heights["unknown"], heights["calm"]) == ("75.00", "25.00", "40.00")
    assert 'x1="45.00"' in page


def test_the_banner_says_that_shorter_questions_are_still_paid_for(owner, settings):
    settings.MONTHLY_BUDGET_USD = Decimal(5)
    Month.objects.create(first_day=this_month(), spent=Decimal("4.9"))
    assert not reserve("chat", Decimal("0.2")) and reserve("chat", Decimal("0.05"))
    page = owner.read(INBOX)
    assert "Shorter ones are still paid for" in page and "only quotes" not in page


def test_the_admin_says_what_is_unchecked_without_entailment(owner, settings, entailment, tmp_path):
    unchecked = "but not whether a sentence means what its source says"
    assert unchecked not in owner.read("/admin/")
    for settings.ENTAILMENT_MODEL, cause in (("", "is switched off"), (str(tmp_path), "could not be loaded")):
        for page in map(owner.read, ["/admin/", CONSOLE]):
            assert f"entailment model {cause}" in page and unchecked in page
