"""The assistant's panels on the front page, and its warnings on every page."""

from calendar import monthrange
from collections import Counter, defaultdict
from datetime import UTC, timedelta
from decimal import Decimal
from itertools import accumulate

from django.conf import settings
from django.db.models import Count, Sum
from django.db.models.functions import TruncDate
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.admin import charts, inbox, labels
from assistant.admin.explanations import unchecked
from assistant.limits import budget
from assistant.models import Charge, Controls, Turn
from config.admin_site.site import Banner, Panel, site
from content.models import Chunk
from content.vectors.embedder import embedder_name
from content.vectors.pending import pending_count

DAYS = 30


def _switched_on() -> bool:
    return not Controls.objects.filter(enabled=False).exists()


def switch_panel(request: HttpRequest) -> Panel | None:
    if not request.user.has_perms(["assistant.change_controls", "assistant.view_turn"]):
        return None
    waiting = inbox.waiting().count()
    data = {"enabled": _switched_on(), "model": settings.CHAT_MODEL, "waiting": waiting, "unchecked": unchecked()}
    return Panel("admin/assistant/panels/switch.html", 20, data)


def outcomes_panel(request: HttpRequest) -> Panel | None:
    if not request.user.has_perm("assistant.view_turn"):
        return None
    days = [timezone.localdate() - timedelta(days=back) for back in reversed(range(DAYS))]
    recent = Turn.objects.filter(created__gte=timezone.now() - timedelta(days=DAYS + 1))
    counted = recent.annotate(day=TruncDate("created")).values_list("day", "outcome").annotate(Count("pk"))
    by_day: dict[object, Counter[str]] = defaultdict(Counter)
    for day, outcome, turns in counted:
        by_day[day][outcome] = turns
    totals: Counter[str] = sum((by_day[day] for day in days), Counter())
    stacks = [(f"{day}: {by_day[day].total()}", {key: by_day[day][key] for key in labels.OUTCOMES}) for day in days]
    data = {
        "bars": charts.columns(stacks),
        "ends": (days[0], days[-1]),
        "totals": [(key, label, totals[key]) for key, label in labels.OUTCOMES.items() if totals[key]],
    }
    return Panel("admin/assistant/panels/outcomes.html", 30, data)


def spend_panel(request: HttpRequest) -> Panel | None:
    if not request.user.has_perm("assistant.view_month"):
        return None
    standing, first = budget.standing(), budget.this_month()
    charges = Charge.objects.filter(month=first).annotate(day=TruncDate("created", tzinfo=UTC))
    by_day = dict(charges.values_list("day").annotate(Sum("cost")))
    days = [first.replace(day=day + 1) for day in range(monthrange(first.year, first.month)[1])]
    tone = {0: "calm", 80: "warn", 100: "bad"}[standing.level]
    running = zip(days, accumulate(by_day.get(day, Decimal(0)) for day in days), strict=True)
    today = timezone.now().date()
    stacks = [(f"{day}: {charts.dollars(spent)}", {tone: float(spent) * (day <= today)}) for day, spent in running]
    top = float(max(standing.cap, standing.spent)) * 1.05
    data = {
        "spent": charts.dollars(standing.spent),
        "cap": charts.dollars(standing.cap),
        "bars": charts.columns(stacks, top),
        "cap_y": charts.share(top - float(standing.cap), top),
        "ends": (days[0], days[-1]),
    }
    return Panel("admin/assistant/panels/spend.html", 40, data)


def index_panel(request: HttpRequest) -> Panel | None:
    if not request.user.has_perm("records.view_article"):
        return None
    passages, pending = Chunk.objects.for_assistant().count(), pending_count()
    data = {
        "ready": passages - pending,
        "pending": pending,
        "share": charts.share(passages - pending, passages),
        "embedder": embedder_name(),
    }
    return Panel("admin/assistant/panels/index.html", 50, data)


def budget_banner(request: HttpRequest) -> Banner | None:
    if not request.user.has_perm("assistant.view_month") or not (standing := budget.standing()).level:
        return None
    amounts = {"spent": charts.dollars(standing.spent), "cap": charts.dollars(standing.cap)}
    url = reverse("admin:assistant_month_changelist")
    if standing.level == 100:
        text = _("This month’s cap of %(cap)s is reached. Until next month the assistant only quotes the site.")
        if standing.spent < standing.cap:
            text = _(
                "This month’s cap of %(cap)s has turned a question away, with %(spent)s spent. Questions that no longer"
                " fit under it get quotations from the site. Shorter ones are still paid for while they fit."
            )
        return Banner("error", text % amounts, url)
    return Banner("warning", _("The assistant has spent %(spent)s of this month’s %(cap)s.") % amounts, url)


def off_banner(request: HttpRequest) -> Banner | None:
    if not request.user.has_perm("assistant.change_controls") or _switched_on():
        return None
    return Banner("warning", _("The assistant is switched off."), reverse("admin:assistant_controls_changelist"))


site.panels += [switch_panel, outcomes_panel, spend_panel, index_panel]
site.banners += [budget_banner, off_banner]
