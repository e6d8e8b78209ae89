import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import records.languages
from records.revision import watch


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.UUIDField()),
            ],
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("profile", "profile"),
                            ("work", "work"),
                            ("education", "education"),
                            ("publication", "publication"),
                            ("project", "project"),
                            ("skill", "skill"),
                            ("award", "award"),
                            ("certificate", "certificate"),
                            ("volunteer", "volunteering"),
                            ("language", "language"),
                            ("interest", "interest"),
                            ("reference", "reference"),
                            ("case-study", "case study"),
                            ("article", "article"),
                            ("service", "service"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, blank=True, max_length=200, verbose_name="slug")),
                ("position", models.PositiveIntegerField(default=0, verbose_name="position")),
                (
                    "original",
                    models.CharField(
                        choices=records.languages.language_choices,
                        default="en",
                        max_length=12,
                        verbose_name="original language",
                    ),
                ),
                ("date", models.CharField(blank=True, db_collation="C", max_length=10, verbose_name="date")),
                ("start", models.CharField(blank=True, db_collation="C", max_length=10, verbose_name="start")),
                ("end", models.CharField(blank=True, db_collation="C", max_length=10, verbose_name="end")),
                ("url", models.URLField(blank=True, max_length=1000, verbose_name="link")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="public e-mail address")),
                ("links", models.JSONField(blank=True, default=list, verbose_name="profiles elsewhere")),
                ("image", models.ImageField(blank=True, max_length=500, upload_to="images", verbose_name="image")),
                ("excluded", models.BooleanField(default=False, verbose_name="the assistant may not use this")),
                ("demo", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name": "record",
                "verbose_name_plural": "records",
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("slug", ""), _negated=True),
                        fields=("kind", "slug"),
                        name="one_record_a_slug",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "profile")), fields=("kind",), name="one_profile"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("kind__in", ["case-study", "article", "service"]), ("slug", ""), _negated=True
                        ),
                        name="documents_have_slugs",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("date__regex", "^(\\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\\d|3[01]))?)?)?$"),
                            ("end__regex", "^(\\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\\d|3[01]))?)?)?$"),
                            ("start__regex", "^(\\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\\d|3[01]))?)?)?$"),
                        ),
                        name="dates_are_partial_iso",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PrivateDetails",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "lang",
                    models.CharField(
                        choices=records.languages.language_choices, default="en", max_length=12, verbose_name="language"
                    ),
                ),
                ("phone", models.CharField(blank=True, max_length=100, verbose_name="phone")),
                ("address", models.TextField(blank=True, verbose_name="street address")),
                ("postal_code", models.CharField(blank=True, max_length=100, verbose_name="postal code")),
                ("birth_date", models.CharField(blank=True, max_length=100, verbose_name="birth date")),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="private_details", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name": "private details",
                "verbose_name_plural": "private details",
                "constraints": [
                    models.UniqueConstraint(fields=("record", "lang"), name="private_details_once_a_language")
                ],
            },
        ),
        migrations.CreateModel(
            name="FormerSlug",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=20)),
                ("slug", models.SlugField(allow_unicode=True, max_length=200)),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="former_slugs", to="records.record"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "slug"), name="one_target_a_former_slug")],
            },
        ),
        migrations.CreateModel(
            name="Translation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "lang",
                    models.CharField(
                        choices=records.languages.language_choices, max_length=12, verbose_name="language"
                    ),
                ),
                ("title", models.CharField(blank=True, max_length=500, verbose_name="title")),
                ("subtitle", models.CharField(blank=True, max_length=1000, verbose_name="subtitle")),
                ("organisation", models.CharField(blank=True, max_length=500, verbose_name="organisation")),
                ("location", models.CharField(blank=True, max_length=500, verbose_name="location")),
                ("summary", models.TextField(blank=True, verbose_name="summary")),
                (
                    "highlights",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None, verbose_name="highlights"
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None, verbose_name="tags"
                    ),
                ),
                ("body", models.TextField(blank=True, verbose_name="text")),
                ("extra", models.JSONField(blank=True, default=dict, editable=False)),
                ("draft", models.BooleanField(default=False, verbose_name="draft")),
                ("publish_at", models.DateTimeField(blank=True, null=True, verbose_name="publish at")),
                ("original_digest", models.CharField(blank=True, editable=False, max_length=64)),
                ("updated", models.DateTimeField(auto_now=True)),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="translations", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name": "translation",
                "verbose_name_plural": "translations",
                "indexes": [
                    models.Index(
                        condition=models.Q(("publish_at__isnull", False)), fields=["publish_at"], name="scheduled_texts"
                    )
                ],
                "constraints": [models.UniqueConstraint(fields=("record", "lang"), name="one_text_a_language")],
            },
        ),
        watch("records_record"),
        watch("records_translation"),
        watch("records_privatedetails"),
    ]
