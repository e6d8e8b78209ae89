"""A transaction may put off changing the revision, and so taking its lock. See `records.revision.unannounced`."""

from django.db import migrations

FUNCTION = """
CREATE OR REPLACE FUNCTION records_revise() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF current_setting('vouchfolio.unannounced', true) IS DISTINCT FROM 'on' THEN
        INSERT INTO records_revision (id, value) VALUES (1, gen_random_uuid())
            ON CONFLICT (id) DO UPDATE SET value = excluded.value;
    END IF;
    RETURN NULL;
END $$;
"""


class Migration(migrations.Migration):
    dependencies = [("records", "0008_known_edits"), ("assistant", "0001_initial")]

    operations = [migrations.RunSQL([FUNCTION], migrations.RunSQL.noop)]
