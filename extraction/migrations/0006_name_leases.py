from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("extraction", "0005_run_parameters"),
    ]

    operations = [
        migrations.CreateModel(
            name="NameLease",
            fields=[
                (
                    "key",
                    models.CharField(
                        help_text="A digest of the name.", max_length=64, primary_key=True, serialize=False
                    ),
                ),
                ("holder", models.TextField(help_text="The writer's machine and data folder.")),
                ("expires", models.DateTimeField()),
            ],
        ),
    ]
