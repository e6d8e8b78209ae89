import config.aliases  # noqa: F401  (keeps released names importable)
