from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("papers", "0009_paper_changes"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="paperrequest",
            options={},
        ),
    ]
