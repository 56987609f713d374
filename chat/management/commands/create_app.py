from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from chat.models import App, Prompt
from knowledge.models import KnowledgeBase


class Command(BaseCommand):
    help = "创建一个使用默认提示词的应用。"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--name", required=True)
        parser.add_argument("--knowledge-base", required=True, nargs="+", action="extend", metavar="SLUG")
        parser.add_argument("--key-only", action="store_true", help="没有公开页面，只能凭密钥使用")

    @transaction.atomic
    def handle(self, *, slug: str, name: str, knowledge_base: list[str], key_only: bool, **_: Any) -> None:
        bases = KnowledgeBase.objects.in_bulk(knowledge_base, field_name="slug")
        if unknown := sorted(set(knowledge_base) - set(bases)):
            raise CommandError(f"没有这个知识库：{'、'.join(unknown)}。请先用 import_documents 导入文档。")
        Prompt.default(Prompt.Kind.ANSWER)  # so that staff find it in the admin
        app = App(slug=slug, name=name, is_public=not key_only)
        try:
            app.full_clean()
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        app.save()
        app.knowledge_bases.set(bases.values())
        self.stdout.write(f"已创建应用 {app.slug}（id {app.pk}）")
