"""A forgotten password is reset by mail, where mail is set up. Otherwise the sign-in page names the command."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.models import User
from django.core.cache import cache
from django.urls import URLPattern, path

PAUSE_SECONDS = 300  # between two mails to one account, so that a stranger cannot flood its owner


class ResetForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[Any]:
        """The account that `up` makes has no address of its own, so OWNER_EMAIL stands in for it."""
        users: list[Any] = list(super().get_users(email))
        first = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
        if first and not first.email and email.casefold() == settings.OWNER_EMAIL.casefold():
            users.append(first)
        return (user for user in users if user.is_staff and cache.add(f"password-reset-{user.pk}", 1, PAUSE_SECONDS))

    def send_mail(self, *args: Any, **options: Any) -> None:
        *templates_and_sender, address = args
        super().send_mail(*templates_and_sender, address or settings.OWNER_EMAIL, **options)  # type: ignore[call-arg]


def routes() -> list[URLPattern]:
    """Django's sign-in page shows its link when a route has the first of these names."""
    if not settings.EMAIL_URL:
        return []
    frame = {"extra_context": {"site_header": "Vouchfolio", "site_title": "Vouchfolio"}}
    return [
        path("", views.PasswordResetView.as_view(form_class=ResetForm, **frame), name="admin_password_reset"),
        path("sent/", views.PasswordResetDoneView.as_view(**frame), name="password_reset_done"),
        path("<uidb64>/<token>/", views.PasswordResetConfirmView.as_view(**frame), name="password_reset_confirm"),
        path("done/", views.PasswordResetCompleteView.as_view(**frame), name="password_reset_complete"),
    ]
