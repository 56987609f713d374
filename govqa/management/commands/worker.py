from typing import Any

from django.core.management.base import BaseCommand

from govqa.processes import run_worker


class Command(BaseCommand):
    help = "只运行后台任务（导入、重建索引、定时清理），用于多机部署。"

    def handle(self, **_: Any) -> None:
        run_worker()
