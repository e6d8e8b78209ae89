"""Django's admin, with our front page and menu."""
