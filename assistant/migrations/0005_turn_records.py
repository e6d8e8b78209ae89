from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assistant", "0004_inbox_groups")]

    operations = [migrations.AddField(model_name="turn", name="records", field=models.JSONField(default=list))]
