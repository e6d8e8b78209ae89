from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assistant", "0005_turn_records")]

    operations = [migrations.AddField("turn", "doubts", models.JSONField(default=list, verbose_name="doubts"))]
