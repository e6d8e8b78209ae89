from tests.admin_users import editor, uploads  # noqa: F401
from tests.site_visitor import visit  # noqa: F401
