from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0010_research_and_presentation"),
    ]

    operations = [
        migrations.CreateModel(
            name="Deletion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64, unique=True)),
            ],
        ),
        migrations.AddField(
            model_name="record",
            name="expires_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="withdraw at"),
        ),
        migrations.AddField(
            model_name="record",
            name="unlisted",
            field=models.BooleanField(db_default=False, default=False, verbose_name="unlisted"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("expires_at__isnull", False)), fields=["expires_at"], name="expiring_records"
            ),
        ),
    ]
