from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("entities", "0025_images"),
    ]

    operations = [
        migrations.AddField(
            model_name="token",
            name="expires_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="resource",
            field=models.TextField(blank=True, default=""),
        ),
    ]
