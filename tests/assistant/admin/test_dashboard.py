import re
from decimal import Decimal

import pytest

from assistant.limits.budget import reserve, this_month
from assistant.models import Calibration, Month
from tests.admin_users import INBOX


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
