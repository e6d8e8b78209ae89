from tests.site_visitor import owner  # noqa: F401
