from django.db import migrations, models

import chat.models.apps


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0002_outcome"),
    ]

    operations = [
        migrations.AddField(
            model_name="app",
            name="public_contacts",
            field=models.TextField(
                blank=True,
                default=chat.models.apps.shipped_contacts,
                help_text="每行一个。模型的建议提到别的电话或应用、资料里又没有时，这句话不会显示。",
                verbose_name="建议里可以提到的热线和官方应用",
            ),
        ),
        migrations.AddField(
            model_name="app",
            name="rewrites_follow_ups",
            field=models.BooleanField(
                default=True,
                help_text="“那要多久？”这类追问更容易找到依据。每次追问多调用一次模型。",
                verbose_name="请模型改写追问",
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="judge_calls",
            field=models.PositiveSmallIntegerField(default=0, verbose_name="复核模型调用次数"),
        ),
        migrations.AddField(
            model_name="message",
            name="judge_failure",
            field=models.TextField(blank=True, verbose_name="复核失败的原因"),
        ),
        # Only new apps take on the extra calls unasked.
        migrations.RunSQL("UPDATE chat_app SET rewrites_follow_ups = false", migrations.RunSQL.noop),
    ]
