import hashlib
from importlib.resources import files
from typing import Any

from django.db import migrations
from django.utils import timezone

FIRST_DEFAULT = "8baab9905a195dd9c1c401448726ce2af3c5a09cece0d313a2cc6d37dd23dfa3"


def upgrade_unedited_prompt(apps: Any, schema_editor: Any) -> None:
    for prompt in apps.get_model("chat", "Prompt").objects.filter(kind="answer", is_default=True):
        if hashlib.sha256(prompt.text.replace("\r\n", "\n").strip().encode()).hexdigest() == FIRST_DEFAULT:
            prompt.text = files("chat").joinpath("prompts", "answer.md").read_text(encoding="utf-8")
            prompt.save()
            apps.get_model("chat", "HistoricalPrompt").objects.create(
                **{field.attname: getattr(prompt, field.attname) for field in prompt._meta.fields},
                history_date=timezone.now(),
                history_change_reason="随系统升级",
                history_type="~",
            )


class Migration(migrations.Migration):
    dependencies = [("chat", "0003_judge_and_contacts")]

    operations = [migrations.RunPython(upgrade_unedited_prompt, migrations.RunPython.noop)]
