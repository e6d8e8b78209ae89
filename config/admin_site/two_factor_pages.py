"""The second step of signing in, and the page where people turn it on or off for their own account."""

from base64 import b32encode
from textwrap import wrap
from typing import Any, cast

import segno
from django import forms
from django.contrib import auth, messages
from django.contrib.auth.models import User
from django.contrib.auth.views import RedirectURLMixin
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views import View
from django.views.decorators.cache import never_cache
from django_otp.plugins.otp_totp.models import TOTPDevice, default_key

from config.admin_site import sign_in, two_factor
from config.admin_site.site import Tool, site

TITLE = _("Two-factor sign-in")
FEW_CODES = 3
# In the session. The new key is kept there so that no other session of the account can read it.
_NEW_KEY, _CODES_UNSEEN = "two_factor_key", "recovery_codes_unseen"


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "one-time-code", "autocapitalize": "none", "dir": "ltr"}),
    )

    def accepted(self, user: User, new_key: str = "") -> bool:
        """With `new_key`, a right code turns two-factor sign-in on."""
        try:
            if self.is_valid() and new_key:
                two_factor.turn_on(user, new_key, self.cleaned_data["code"])
            elif self.is_valid():
                two_factor.spend_code(user, self.cleaned_data["code"])
        except ValidationError as error:
            self.add_error("code", error)
        return self.is_valid()


@method_decorator(never_cache, "dispatch")
class CodeStep(RedirectURLMixin, View):
    next_page = "admin:index"

    def get(self, request: HttpRequest) -> HttpResponse:
        if not (user := sign_in.awaited_user(request)):
            return redirect(self.get_success_url())  # which asks for the password, unless they are signed in
        form = CodeForm(request.POST if request.method == "POST" else None)
        if not form.accepted(user):
            form.fields["code"].widget.attrs["autofocus"] = True
            return site.page(request, "sign_in_code.html", TITLE, form=form, username=user.get_username())
        auth.login(request, user)
        sign_in.note_second_factor(request, user)
        if (left := len(two_factor.recovery_codes(user))) <= FEW_CODES:
            messages.warning(request, _("Recovery codes left: %s. Make new ones under Two-factor sign-in.") % left)
        return redirect(self.get_success_url())

    post = get


def _change(request: HttpRequest, user: User, action: str, form: CodeForm) -> None:
    """An action that does not fit, as after Back, changes nothing."""
    session, is_on = request.session, bool(two_factor.app_of(user))
    if action == "begin" and not is_on:
        session[_NEW_KEY] = default_key()
    elif action == "cancel":
        session.pop(_NEW_KEY, None)
    elif action == "on" and not is_on and _NEW_KEY in session and form.accepted(user, session[_NEW_KEY]):
        del session[_NEW_KEY]
        session.cycle_key()
        two_factor.end_sessions(user, but=session.session_key)
        sign_in.note_second_factor(request, user)
        session[_CODES_UNSEEN] = True
    elif action == "renew" and is_on and form.accepted(user):
        two_factor.renew_recovery_codes(user)
        session[_CODES_UNSEEN] = True
    elif action == "off" and is_on and form.accepted(user):
        two_factor.turn_off(user)
        sign_in.note_second_factor(request, user)
        messages.success(request, _("Two-factor sign-in is off."))


def _to_scan(user: User, key: str) -> dict[str, Any]:
    app = TOTPDevice(user=user, key=key)
    picture = segno.make(app.config_url).svg_data_uri(scale=5, light="white")
    return {"qr_code": picture, "key": " ".join(wrap(b32encode(app.bin_key).decode(), 4))}


def two_factor_page(request: HttpRequest) -> HttpResponse:
    user, action = cast(User, request.user), request.POST.get("action", "")
    form = CodeForm(request.POST if action in ("on", "renew", "off") else None)
    if request.method == "POST":
        with transaction.atomic():
            User.objects.select_for_update().get(pk=user.pk)  # two tabs must not both set up an app
            _change(request, user, action, form)
        if not form.errors:
            return redirect(request.path)
    codes = two_factor.recovery_codes(user)
    context = {"form": form, "is_on": bool(two_factor.app_of(user)), "left": len(codes)}
    if request.session.pop(_CODES_UNSEEN, False):
        context["codes"] = ["-".join(wrap(code, 4)) for code in codes]
    elif not context["is_on"] and _NEW_KEY in request.session:
        context |= _to_scan(user, request.session[_NEW_KEY])
    return site.page(request, "two_factor.html", TITLE, **context)


site.tools.append(Tool("auth", "two_factor", TITLE, [], two_factor_page, "two-factor/", listed=False))
