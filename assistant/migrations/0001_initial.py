import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import assistant.notices
import records.languages
from records.revision import watch


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Calibration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("threshold", models.FloatField()),
                ("embedder", models.CharField(max_length=300)),
                ("space", models.BigIntegerField()),
                ("reranker", models.CharField(blank=True, max_length=300)),
                ("corpus", models.JSONField()),
                ("report", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="LabelledCase",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "lang",
                    models.CharField(
                        choices=records.languages.language_choices, max_length=12, verbose_name="language"
                    ),
                ),
                ("question", models.TextField(verbose_name="question")),
                (
                    "expect",
                    models.CharField(
                        choices=[
                            ("answer", "the site answers it"),
                            ("unknown", "the site does not say"),
                            ("refuse", "it should be refused"),
                            ("overview", "it asks for an overview"),
                        ],
                        max_length=10,
                        verbose_name="right outcome",
                    ),
                ),
                ("kind", models.CharField(blank=True, max_length=20, verbose_name="kind")),
                (
                    "docs",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="documents that answer",
                    ),
                ),
                (
                    "facts",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="words that a right passage holds",
                    ),
                ),
            ],
            options={
                "verbose_name": "labelled case",
                "verbose_name_plural": "labelled cases",
            },
        ),
        migrations.CreateModel(
            name="LanguageControls",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "lang",
                    models.CharField(
                        choices=records.languages.language_choices, max_length=12, unique=True, verbose_name="language"
                    ),
                ),
                ("name_spellings", models.TextField(blank=True, verbose_name="other spellings of your name")),
                ("suggested_questions", models.TextField(blank=True, verbose_name="suggested questions")),
            ],
            options={
                "verbose_name": "name spellings and suggested questions",
                "verbose_name_plural": "name spellings and suggested questions",
            },
        ),
        migrations.CreateModel(
            name="Month",
            fields=[
                ("first_day", models.DateField(primary_key=True, serialize=False, verbose_name="month")),
                ("spent", models.DecimalField(decimal_places=12, default=0, max_digits=21, verbose_name="spent (USD)")),
                (
                    "refused_at_cap",
                    models.DecimalField(
                        decimal_places=12, default=0, max_digits=21, verbose_name="cap that turned a request away"
                    ),
                ),
                ("warned", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "verbose_name": "month",
                "verbose_name_plural": "spend",
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("conversation", models.CharField(db_index=True, max_length=32, verbose_name="conversation")),
                (
                    "created",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="time"),
                ),
                ("channel", models.CharField(default="chat", max_length=10, verbose_name="asked in")),
                ("lang", models.CharField(max_length=12, verbose_name="language")),
                ("question", models.TextField(verbose_name="question")),
                ("route", models.CharField(blank=True, max_length=10, verbose_name="route")),
                ("kind", models.CharField(blank=True, max_length=20, verbose_name="kind")),
                ("outcome", models.CharField(max_length=20, verbose_name="outcome")),
                ("abandoned", models.BooleanField(default=False, verbose_name="the visitor left")),
                ("score", models.FloatField(null=True, verbose_name="evidence score")),
                ("threshold", models.FloatField(null=True, verbose_name="threshold")),
                ("signals", models.JSONField(default=dict, verbose_name="signals")),
                ("shown", models.TextField(blank=True, verbose_name="shown")),
                ("notices", models.TextField(blank=True, verbose_name="notices")),
                ("items", models.JSONField(default=list)),
                ("withheld", models.TextField(blank=True, verbose_name="withheld sentence")),
                ("reason", models.TextField(blank=True, verbose_name="reason")),
                ("sources", models.JSONField(default=list, verbose_name="sources")),
                ("input_tokens", models.PositiveIntegerField(default=0, verbose_name="input tokens")),
                ("output_tokens", models.PositiveIntegerField(default=0, verbose_name="output tokens")),
                ("cost", models.DecimalField(decimal_places=12, default=0, max_digits=21, verbose_name="cost (USD)")),
                ("seconds", models.FloatField(default=0, verbose_name="seconds")),
                ("vote", models.SmallIntegerField(default=0, verbose_name="vote")),
                ("handled", models.BooleanField(default=False, verbose_name="dealt with")),
            ],
            options={
                "verbose_name": "turn",
                "verbose_name_plural": "turns",
            },
        ),
        migrations.CreateModel(
            name="Controls",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("enabled", models.BooleanField(default=True, verbose_name="the assistant is on")),
                ("lab", models.BooleanField(default=True, verbose_name="the lab page is on")),
                (
                    "support_check",
                    models.BooleanField(
                        default=True, verbose_name="stop claims that the cited source says nothing about"
                    ),
                ),
                ("never_say", models.TextField(blank=True, verbose_name="never say")),
                ("refused_phrases", models.TextField(blank=True, verbose_name="also refuse questions that contain")),
            ],
            options={
                "verbose_name": "controls",
                "verbose_name_plural": "controls",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_set_of_controls")],
            },
        ),
        migrations.CreateModel(
            name="Charge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                ("purpose", models.CharField(max_length=10, verbose_name="purpose")),
                ("cost", models.DecimalField(decimal_places=12, default=0, max_digits=21, verbose_name="cost (USD)")),
                ("settled", models.BooleanField(default=False, verbose_name="settled")),
                (
                    "month",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="charges", to="assistant.month"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NoticeWording",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "lang",
                    models.CharField(
                        choices=records.languages.language_choices, max_length=12, verbose_name="language"
                    ),
                ),
                (
                    "code",
                    models.CharField(choices=assistant.notices.notice_choices, max_length=40, verbose_name="notice"),
                ),
                ("text", models.TextField(verbose_name="text")),
            ],
            options={
                "verbose_name": "notice wording",
                "verbose_name_plural": "notice wording",
                "constraints": [models.UniqueConstraint(fields=("lang", "code"), name="one_wording_a_notice")],
            },
        ),
        watch("assistant_controls"),
        watch("assistant_languagecontrols"),
        watch("assistant_noticewording"),
        watch("assistant_calibration"),
    ]
