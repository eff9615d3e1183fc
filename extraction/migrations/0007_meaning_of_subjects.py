import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('extraction', '0006_name_leases'),
    ]

    operations = [
        migrations.AddField(
            model_name='vocabularysubject',
            name='broader',
            field=models.JSONField(default=list, help_text='The labels of its broader terms.'),
        ),
        migrations.AddField(
            model_name='vocabularysubject',
            name='definition',
            field=models.TextField(default=''),
        ),
        migrations.AddField(
            model_name='vocabularysubject',
            name='synonyms',
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name='SubjectKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BinaryField(help_text='Bytes sort alike in every database, whatever its collation.', max_length=120)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='subject_keys', to='extraction.corpus')),
                ('subject', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='extraction.vocabularysubject')),
            ],
            options={
                'indexes': [models.Index(fields=['corpus', 'key'], name='extraction__corpus__fae736_idx')],
            },
        ),
    ]
