from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Q

VISITORS_WORDS = [("records", "message"), ("assistant", "turn"), ("assistant", "labelledcase")]


def forget(apps: Apps, schema_editor: object) -> None:
    """The admin's log named senders and questions, and a save's next address held what the list was searched for."""
    for app, model in VISITORS_WORDS:
        about = Q(content_type__app_label=app, content_type__model=model)
        apps.get_model("admin", "LogEntry").objects.filter(about).delete()
    searched = Q(next_url__regex="[?&](q|_changelist_filters)=")
    apps.get_model("config", "SavedForm").objects.filter(searched).update(next_url="")


class Migration(migrations.Migration):
    dependencies = [
        ("config", "0002_form_visits"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [migrations.RunPython(forget, migrations.RunPython.noop)]
