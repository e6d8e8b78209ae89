from tests.admin_users import asked, editor, owner  # noqa: F401
