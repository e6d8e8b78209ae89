from tests.admin_users import editor, owner, uploads  # noqa: F401
