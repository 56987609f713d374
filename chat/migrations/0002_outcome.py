from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="model_name",
            field=models.TextField(blank=True, verbose_name="模型"),
        ),
        migrations.AddField(
            model_name="message",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("answered", "模型回答"),
                    ("quoted", "摘录原文"),
                    ("truncated", "回答中断"),
                    ("web", "来自官方网站"),
                    ("not_found", "没有找到"),
                    ("small_talk", "问候寒暄"),
                ],
                default="",
                max_length=20,
                verbose_name="结果",
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="prompt_version",
            field=models.CharField(blank=True, max_length=12, verbose_name="提示词版本"),
        ),
        migrations.RunSQL("UPDATE chat_message SET outcome = status", migrations.RunSQL.noop),
    ]
