from tests.site_visitor import owner, visit  # noqa: F401
