from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assistant", "0006_doubts")]

    operations = [
        migrations.AddField(model_name="calibration", name="answer_threshold", field=models.FloatField(null=True)),
        migrations.AddField(
            model_name="calibration", name="entailer", field=models.CharField(blank=True, default="", max_length=300)
        ),
    ]
