from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("config", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormVisit",
            fields=[
                ("id", models.CharField(max_length=12, primary_key=True, serialize=False)),
                ("username", models.TextField()),
                ("time", models.DateTimeField(auto_now_add=True, db_index=True)),
                ("linked", models.BooleanField()),
                ("showings", models.PositiveIntegerField(default=0)),
                ("shown", models.JSONField(default=dict)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="savedform",
            name="added",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="savedform",
            name="page",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="savedform",
            name="visit",
            field=models.TextField(db_index=True, default=""),
        ),
    ]
