from tests.admin_users import asked, editor, owner, uploads  # noqa: F401
