from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("judging", "0008_scale_order")]

    operations = [migrations.RemoveField("study", "final_at_quota")]
