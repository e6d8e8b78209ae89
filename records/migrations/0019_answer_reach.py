import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0018_feed_ids"),
    ]

    operations = [
        migrations.AddField(
            model_name="record",
            name="not_for",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), blank=True, db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="record",
            name="overrides_refusal",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
