from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("content", "0001_initial")]

    # By default a row over 2 kB keeps its vector in a side table, and an exact scan then looks each one up.
    operations = [
        migrations.RunSQL(
            "ALTER TABLE content_chunk SET (toast_tuple_target = 8160)",
            "ALTER TABLE content_chunk RESET (toast_tuple_target)",
        )
    ]
