"""With two-factor sign-in on, a password alone signs nobody in. So no view needs a check of its own."""

import time
from functools import partial
from typing import Any

from asgiref.sync import sync_to_async
from django.contrib import auth
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import middleware
from django.contrib.auth.models import AnonymousUser, User
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from django.utils.functional import SimpleLazyObject
from django_otp import DEVICE_ID_SESSION_KEY

from config.admin_site.two_factor import app_of

SECONDS_FOR_CODE = 600
_HALFWAY = "awaits_code"  # in the session


class CodeNeeded(Exception):
    def __init__(self, user: User) -> None:
        self.user = user


class PasswordForm(AdminAuthenticationForm):
    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        if app_of(user):
            raise CodeNeeded(user)


def await_code(request: HttpRequest, user: Any) -> None:
    auth.logout(request)
    until = time.time() + SECONDS_FOR_CODE
    request.session[_HALFWAY] = [user.pk, user.backend, user.get_session_auth_hash(), until]


def awaited_user(request: HttpRequest) -> User | None:
    """Whose password this browser has just given, if that is still their password."""
    pk, backend, password, until = request.session.get(_HALFWAY, [None, "", "", 0])
    user = User.objects.filter(pk=pk, is_active=True, is_staff=True).first() if time.time() < until else None
    if not (user and constant_time_compare(password, user.get_session_auth_hash()) and app_of(user)):
        return None
    user.backend = backend
    return user


def note_second_factor(request: HttpRequest, user: User) -> None:
    """For a session that has just given a code."""
    request.session.pop(_HALFWAY, None)
    request.session[DEVICE_ID_SESSION_KEY] = app_of(user)


def _user(request: HttpRequest) -> Any:
    user: Any = auth.get_user(request)
    if user.is_authenticated and request.session.get(DEVICE_ID_SESSION_KEY, "") != app_of(user):
        request.session.flush()
        return AnonymousUser()
    return user


class AuthenticationMiddleware(middleware.AuthenticationMiddleware):
    """A session counts only if it was begun with the second factor that its account has now."""

    def process_request(self, request: HttpRequest) -> None:
        request.user = SimpleLazyObject(partial(_user, request))  # type: ignore[assignment]
        request.auser = partial(sync_to_async(_user), request)
