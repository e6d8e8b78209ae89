import django.utils.timezone
from django.db import migrations, models

import records.languages
from records.revision import watch


class Migration(migrations.Migration):
    dependencies = [
        ("assistant", "0011_inbox_halves_and_new_replies"),
    ]

    operations = [
        migrations.CreateModel(
            name="AllowedQuestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "lang",
                    models.CharField(
                        choices=records.languages.language_choices, max_length=12, verbose_name="language"
                    ),
                ),
                ("question", models.TextField(verbose_name="question")),
                ("category", models.CharField(max_length=20)),
                ("created", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
            ],
            options={
                "verbose_name": "allowed question",
                "verbose_name_plural": "allowed questions",
            },
        ),
        watch("assistant_allowedquestion"),
    ]
