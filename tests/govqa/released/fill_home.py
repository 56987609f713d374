"""Run by the release's code, so it imports the release's modules: fills a home, backs it up, and prints what it made.

Arguments: a folder of files to import, and the backup's path. The model has two replies ready.
"""

import io
import json
import sys
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.management import call_command
from django.test import Client

import govqa
from govqa.bootstrap import django_ready

VISITOR = {"X-GovQA-Visitor": "a" * 64}


def command(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue().strip()


def fill(folder):
    from django.contrib.auth.models import User

    from chat.models import Message
    from knowledge.editing import save_article
    from knowledge.models import Article, KnowledgeBase
    from knowledge.uploading import queue_upload

    lines = command("import_documents", folder, "--knowledge-base=rules", "--json").splitlines()
    command("create_app", "permits", "--name=居住证咨询", "--knowledge-base=rules")
    key = {"Authorization": f"Bearer {command('create_api_key', '--manage', '--rate=0')}"}
    admin = User.objects.create_superuser("chief", password="an old password")
    article = Article.objects.earliest("pk")
    article.phrasings = "为什么有这个办法"
    save_article(article, admin)

    client, question = Client(), "补领居住证的工本费是多少？"
    answer = client.post("/api/v1/apps/permits/chat/llm", {"message": question}, "application/json", headers=key).json()
    client.post("/apps/permits/ask/", {"question": question}, headers=VISITOR)
    on_page = Message.objects.get(conversation__door="page")
    feedback = {"helpful": "no", "complaint": "outdated", "comment": "窗口说现在不收费了"}
    client.post(f"/apps/permits/messages/{on_page.pk}/feedback/", feedback, headers=VISITOR)

    guide = ContentFile("# 测试市护照办事指南\n\n## 办理地点\n\n请到东区大厅办理护照。".encode(), "护照.md")
    upload = queue_upload(KnowledgeBase.objects.get(), guide, as_draft=False, user=admin)
    documents = [json.loads(line)["document_id"] for line in lines]
    return {
        "code": govqa.__file__,
        "key": key,
        "visitor": VISITOR,
        "documents": {pk: client.get(f"/api/v1/documents/{pk}", headers=key).json() for pk in documents},
        "imported": documents,
        "answer": answer,
        "page_message": str(on_page.pk),
        "page_conversation": str(on_page.conversation_id),
        "upload": upload.pk,
    }


if __name__ == "__main__":
    with django_ready():
        made = fill(Path(sys.argv[1]))
        command("backup", sys.argv[2])
    print(json.dumps(made))
