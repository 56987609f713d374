from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from chat.models import ApiKey, App

HIGHEST_RATE = 1_000_000


class Command(BaseCommand):
    help = "创建接口密钥。密钥只显示这一次。"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--app", nargs="+", action="extend", metavar="SLUG", help="不指定时可用于全部应用")
        parser.add_argument("--manage", action="store_true", help="还可以上传、修改和撤回文档")
        parser.add_argument("--rate", type=int, default=ApiKey().rate, metavar="PER_MINUTE", help="0 表示不限")
        parser.add_argument("--name", default="命令行创建", help="在后台显示的用途")

    @transaction.atomic
    def handle(self, *, app: list[str] | None, manage: bool, rate: int, name: str, **_: Any) -> None:
        apps = App.objects.in_bulk(app or [], field_name="slug")
        if unknown := sorted(set(app or []) - set(apps)):
            raise CommandError(f"没有这个应用：{'、'.join(unknown)}")
        if not 0 <= rate <= HIGHEST_RATE:
            raise CommandError(f"--rate 应当在 0 到 {HIGHEST_RATE} 之间。")
        key = ApiKey(name=name[:100], all_apps=not apps, can_manage=manage, rate=rate)
        secret = key.new_secret()
        key.save()
        key.apps.set(apps.values())
        self.stdout.write(secret)
