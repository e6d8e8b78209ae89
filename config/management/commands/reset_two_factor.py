from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.admin_site import two_factor


class Command(BaseCommand):
    help = "Turn off an account's two-factor sign-in, and sign it out everywhere."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        if not (user := User.objects.filter(username=username).first()):
            names = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
            raise CommandError(f"No account is called {username}. The accounts are: {names or 'none'}.")
        if not two_factor.app_of(user):
            self.stdout.write(f"Two-factor sign-in is already off for {username}.")
            return
        two_factor.turn_off(user)
        two_factor.end_sessions(user)
        self.stdout.write(f"Two-factor sign-in is off for {username}, who can now sign in with the password alone.")
