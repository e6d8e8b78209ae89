import django.db.models.deletion
from django.db import migrations, models

import records.languages


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0020_enquiries"),
    ]

    operations = [
        migrations.CreateModel(
            name="MachineDraft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lang", models.CharField(choices=records.languages.language_choices, max_length=12)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "being drafted"),
                            ("ready", "machine-written, not confirmed"),
                            ("capped", "stopped at the monthly cap"),
                            ("failed", "the chat model failed"),
                            ("stopped", "stopped before it was finished"),
                        ],
                        default="waiting",
                        max_length=12,
                    ),
                ),
                ("requested", models.DateTimeField()),
                ("send_unpublished", models.BooleanField(default=False)),
                ("received", models.JSONField(default=dict)),
                ("words", models.JSONField(default=dict)),
                ("source", models.JSONField(default=dict)),
                ("replaces", models.CharField(blank=True, max_length=64)),
                ("withheld", models.JSONField(default=list)),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="machine_drafts", to="records.record"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("record", "lang"), name="one_machine_draft_a_language")
                ],
            },
        ),
    ]
