from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("content", "0003_table_headers")]

    operations = [migrations.AddField("chunk", "set_aside_until", models.DateTimeField(null=True))]
