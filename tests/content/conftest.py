from tests.site_visitor import visit  # noqa: F401
