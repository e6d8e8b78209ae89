import django.contrib.postgres.fields
from django.db import migrations, models

import records.models
import records.presentation.models
from records.revision import watch


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0009_unannounced_rows"),
    ]

    operations = [
        migrations.CreateModel(
            name="Look",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("imported", models.JSONField(blank=True, default=dict, editable=False)),
                (
                    "palette",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Cream and green"),
                            ("white", "Black on white"),
                            ("slate", "Slate blue"),
                            ("plum", "Plum"),
                        ],
                        max_length=20,
                        verbose_name="colours",
                    ),
                ),
                (
                    "typeface",
                    models.CharField(
                        blank=True,
                        choices=[("", "Book"), ("sans", "Plain"), ("humanist", "Friendly"), ("mono", "Typewriter")],
                        max_length=20,
                        verbose_name="typeface",
                    ),
                ),
                ("accent", models.CharField(blank=True, max_length=7, verbose_name="accent colour")),
                ("logo", models.ImageField(blank=True, max_length=500, upload_to="images", verbose_name="logo")),
                (
                    "home_sections",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=20),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="home page",
                    ),
                ),
                ("uncropped", models.BooleanField(default=False, verbose_name="show covers uncropped")),
                ("stylesheet", models.TextField(blank=True, verbose_name="your own stylesheet")),
            ],
            options={
                "verbose_name": "look",
                "verbose_name_plural": "look",
            },
        ),
        migrations.CreateModel(
            name="MenuItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("imported", models.JSONField(blank=True, default=dict, editable=False)),
                ("target", models.CharField(max_length=600, unique=True, verbose_name="leads to")),
                ("labels", models.JSONField(blank=True, default=dict, editable=False)),
                ("position", models.PositiveIntegerField(default=0, verbose_name="position")),
                ("hidden", models.BooleanField(default=False, verbose_name="hidden")),
            ],
            options={
                "verbose_name": "menu item",
                "verbose_name_plural": "menu",
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Redirect",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("imported", models.JSONField(blank=True, default=dict, editable=False)),
                ("old", models.CharField(max_length=600, unique=True, verbose_name="old address")),
                (
                    "new",
                    models.CharField(
                        max_length=2000, validators=[records.presentation.models.check_target], verbose_name="leads to"
                    ),
                ),
            ],
            options={
                "verbose_name": "redirect",
                "verbose_name_plural": "redirects",
                "ordering": ["old"],
            },
        ),
        migrations.CreateModel(
            name="UploadToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("published_at", models.URLField(max_length=500, verbose_name="the site’s address")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("made", models.DateTimeField(auto_now_add=True, verbose_name="made")),
                ("last_used", models.DateTimeField(editable=False, null=True, verbose_name="last used")),
            ],
            options={
                "verbose_name": "upload token",
                "verbose_name_plural": "upload tokens",
            },
        ),
        migrations.CreateModel(
            name="News",
            fields=[],
            options={
                "verbose_name": "news item",
                "verbose_name_plural": "news",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("records.record",),
        ),
        migrations.CreateModel(
            name="Page",
            fields=[],
            options={
                "verbose_name": "page",
                "verbose_name_plural": "pages",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("records.record",),
        ),
        migrations.CreateModel(
            name="Publication",
            fields=[],
            options={
                "verbose_name": "publication",
                "verbose_name_plural": "publications",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("records.record",),
        ),
        migrations.CreateModel(
            name="Talk",
            fields=[],
            options={
                "verbose_name": "talk",
                "verbose_name_plural": "talks",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("records.record",),
        ),
        migrations.CreateModel(
            name="Teaching",
            fields=[],
            options={
                "verbose_name": "teaching",
                "verbose_name_plural": "teaching",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("records.record",),
        ),
        migrations.RemoveConstraint(
            model_name="record",
            name="documents_have_slugs",
        ),
        migrations.AddField(
            model_name="record",
            name="authors",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(),
                blank=True,
                db_default=[],
                default=list,
                size=None,
                verbose_name="authors",
            ),
        ),
        migrations.AddField(
            model_name="record",
            name="bibtex",
            field=models.TextField(blank=True, default="", db_default="", verbose_name="BibTeX"),
        ),
        migrations.AddField(
            model_name="record",
            name="doi",
            field=models.CharField(blank=True, default="", db_default="", max_length=500, verbose_name="DOI"),
        ),
        migrations.AddField(
            model_name="record",
            name="file",
            field=models.FileField(
                blank=True, default="", db_default="", max_length=500, upload_to="files", verbose_name="PDF"
            ),
        ),
        migrations.AddField(
            model_name="translation",
            name="anchors",
            field=models.JSONField(blank=True, db_default={}, default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="translation",
            name="origin",
            field=models.URLField(blank=True, default="", db_default="", editable=False, max_length=2000),
        ),
        migrations.AddField(
            model_name="translation",
            name="score",
            field=models.CharField(blank=True, default="", db_default="", max_length=200, verbose_name="grade"),
        ),
        migrations.AlterField(
            model_name="formerslug",
            name="slug",
            field=models.CharField(db_index=True, max_length=200),
        ),
        migrations.AlterField(
            model_name="record",
            name="kind",
            field=models.CharField(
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
                    ("answer", "answer"),
                    ("talk", "talk"),
                    ("teaching", "teaching"),
                    ("news", "news item"),
                    ("page", "page"),
                ],
                max_length=20,
                verbose_name="kind",
            ),
        ),
        migrations.AlterField(
            model_name="record",
            name="slug",
            field=models.CharField(
                blank=True, db_index=True, max_length=200, validators=[records.models.check_slug], verbose_name="slug"
            ),
        ),
        migrations.AddConstraint(
            model_name="record",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind__in", ["case-study", "article", "service", "talk", "teaching", "news", "page"]),
                    ("slug", ""),
                    _negated=True,
                ),
                name="documents_have_slugs",
            ),
        ),
        watch("records_look"),
        watch("records_menuitem"),
        watch("records_redirect"),
    ]
