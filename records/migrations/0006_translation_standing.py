from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("records", "0005_answers")]

    operations = [
        migrations.AddField("translation", name, models.BooleanField(db_default=False, default=False, editable=False))
        for name in ("follows", "superseded")
    ]
