import django.db.models.deletion
from django.db import migrations, models

# A write that goes round `save`, in bulk or by hand, leaves the text to be indexed before the next question.
OUTDATE = """
CREATE OR REPLACE FUNCTION content_outdate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF to_jsonb(OLD) - TG_ARGV = to_jsonb(NEW) - TG_ARGV THEN
        RETURN NULL;
    ELSIF TG_TABLE_NAME = 'records_record' THEN
        UPDATE content_redaction SET made_with = ''
            WHERE translation_id IN (SELECT id FROM records_translation WHERE record_id = NEW.id);
    ELSE
        UPDATE content_redaction SET made_with = '' WHERE translation_id = NEW.id;
    END IF;
    RETURN NULL;
END $$;
"""


def outdate(table: str, unread: str) -> migrations.RunSQL:
    """`unread` names the columns that the index does not depend on."""
    trigger = f"CREATE TRIGGER outdate AFTER UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION content_outdate({unread})"
    return migrations.RunSQL([OUTDATE, trigger], f"DROP TRIGGER outdate ON {table}")


class Migration(migrations.Migration):
    dependencies = [
        ("content", "0004_set_aside"),
        ("records", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Redaction",
            fields=[
                (
                    "translation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="records.translation",
                    ),
                ),
                ("made_with", models.CharField(max_length=64)),
                ("changes", models.JSONField(null=True)),
                ("taken", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Spelling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("spelling", models.TextField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="posting",
            name="heaviest_postings",
        ),
        migrations.AddField(
            model_name="chunk",
            name="reader",
            field=models.SmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="posting",
            name="reader",
            field=models.SmallIntegerField(db_default=0),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(
                fields=["term", "-weight", "chunk"], include=("translation_id", "reader"), name="heaviest_postings"
            ),
        ),
        outdate("records_record", "imported, excluded, demo, position, image, file"),
        outdate("records_translation", "imported, draft, publish_at, follows, original_digest, superseded, updated"),
    ]
