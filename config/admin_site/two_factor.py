"""An account's second factor: an authenticator app and its recovery codes. django-otp checks and throttles both."""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

RECOVERY_CODES = 10
APP_DIGITS = 6


def app_of(user: User) -> str:
    """The id of the account's authenticator app. Empty while two-factor sign-in is off."""
    app = TOTPDevice.objects.filter(user=user).first()
    return str(app.persistent_id) if app else ""


def recovery_codes(user: User) -> list[str]:
    return list(StaticToken.objects.filter(device__user=user).order_by("pk").values_list("token", flat=True))


def _tidied(typed: str) -> str:
    """Without spaces and hyphens, and with the digits of any keyboard."""
    return "".join(str(int(sign)) if sign.isdecimal() else sign for sign in typed.lower() if sign.isalnum())


def _wrong_code() -> ValidationError:
    return ValidationError(_("That code is wrong, or has been used. Try the next one."))


def spend_code(user: User, typed: str) -> None:
    """Raises ValidationError. A caller's transaction must commit even then, or the wrong guess is not counted."""
    code = _tidied(typed)
    model = TOTPDevice if len(code) == APP_DIGITS else StaticDevice
    with transaction.atomic():  # the row's lock makes simultaneous guesses take turns
        device = model.objects.select_for_update().filter(user=user).first()
        lockout = device and device.verify_is_allowed()[1]
        if device and device.verify_token(code):
            return
    if not lockout:
        raise _wrong_code()
    until = date_format(timezone.localtime(lockout["locked_until"]), "Y-m-d H:i:s T")
    raise ValidationError(_("Too many wrong codes. Try again after %s.") % f"\u2066{until}\u2069")


@transaction.atomic
def renew_recovery_codes(user: User) -> None:
    StaticDevice.objects.filter(user=user).delete()
    device = StaticDevice.objects.create(user=user, name="recovery codes")
    StaticToken.objects.bulk_create(
        StaticToken(device=device, token=StaticToken.random_token()) for _code in range(RECOVERY_CODES)
    )


@transaction.atomic
def turn_on(user: User, key: str, typed: str) -> None:
    """Raises ValidationError, and stores nothing, unless the code shows that an app holds the key."""
    if not TOTPDevice.objects.create(user=user, name="app", key=key).verify_token(_tidied(typed)):
        raise _wrong_code()
    renew_recovery_codes(user)


@transaction.atomic
def turn_off(user: User) -> None:
    for model in (TOTPDevice, StaticDevice):
        model.objects.filter(user=user).delete()


def end_sessions(user: User, but: str | None = None) -> None:
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.pk != but and session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
