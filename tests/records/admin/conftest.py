from tests.admin_users import asked, editor, owner  # noqa: F401
from tests.records.transfer.conftest import folder, load  # noqa: F401
