from django.db import migrations, models

# A follow-up whose question has gone gets an id that names no turn, as it would had that been deleted today.
LINK = """
    UPDATE assistant_turn AS later SET earlier = COALESCE(
        (
            SELECT id FROM assistant_turn
            WHERE conversation = later.conversation AND question = later.follows AND created < later.created
            ORDER BY created DESC LIMIT 1
        ),
        gen_random_uuid()
    ), follows = '' WHERE follows <> ''
"""
COPY = """
    UPDATE assistant_turn AS later SET follows = turn.question FROM assistant_turn AS turn WHERE turn.id = later.earlier
"""


class Migration(migrations.Migration):
    dependencies = [("assistant", "0007_answer_threshold")]

    operations = [
        migrations.AddField("turn", "earlier", models.UUIDField(null=True)),
        migrations.RunSQL(LINK, COPY),
        migrations.RemoveField("turn", "follows"),
    ]
