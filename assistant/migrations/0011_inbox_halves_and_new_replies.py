import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assistant", "0010_refused_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="turn",
            name="draft",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="turn",
            name="mended",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="turn",
            name="new_reply",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="turn",
            name="refused_by",
            field=models.CharField(blank=True, db_default="", default="", max_length=10),
        ),
        migrations.AddField(
            model_name="turn",
            name="unanswered",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), db_default=[], default=list, size=None
            ),
        ),
        migrations.AlterField(
            model_name="turn",
            name="conversation",
            field=models.CharField(max_length=32, verbose_name="conversation"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["conversation", "created"], name="turns_by_conversation"),
        ),
    ]
