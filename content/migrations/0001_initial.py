import django.db.models.deletion
import pgvector.django.vector
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("records", "0001_initial"),
    ]

    operations = [
        pgvector.django.VectorExtension(),
        migrations.CreateModel(
            name="Space",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.CharField(max_length=300)),
                ("dimensions", models.PositiveIntegerField()),
                ("probe", pgvector.django.vector.VectorField(null=True)),
                ("seen", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("part", models.CharField(max_length=4)),
                ("start", models.PositiveIntegerField()),
                ("section", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("sentences", models.JSONField()),
                ("embedded_text", models.TextField()),
                ("vector", pgvector.django.vector.VectorField(null=True)),
                (
                    "translation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="records.translation"
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="content.space"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "chunk", "term", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("term", models.TextField(db_collation="C")),
                ("translation_id", models.BigIntegerField()),
                ("weight", models.FloatField()),
                (
                    "chunk",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="content.chunk"),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["term", "-weight", "chunk"], include=("translation_id",), name="heaviest_postings"
                    )
                ],
            },
        ),
        # Kept in the row where it fits, so that a scan needs no second read.
        migrations.RunSQL("ALTER TABLE content_chunk ALTER COLUMN vector SET STORAGE MAIN", migrations.RunSQL.noop),
    ]
