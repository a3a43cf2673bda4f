from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("papers", "0002_search_index")]

    operations = [
        # The table keeps its name.
        migrations.AlterModelTable("Stamp", "papers_stamp"),
        migrations.RenameModel("Stamp", "CacheVersion"),
    ]
