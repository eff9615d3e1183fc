from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('analysis', '0001_initial'),
    ]

    operations = [
        # Stored pages may hold scores against a source outside their study. They are rendered again when needed.
        migrations.RunSQL('DELETE FROM analysis_snapshot', migrations.RunSQL.noop),
        migrations.AddField(
            model_name='snapshot',
            name='corpus_html',
            field=models.TextField(default='', help_text='For readers who may see the corpus, if it differs from html.'),
        ),
    ]
