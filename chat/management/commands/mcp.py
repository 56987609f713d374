from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from chat.doors.mcp_tools import Caller, create_server
from chat.models import ApiKey

SERVE_DEFAULT_URL = "http://127.0.0.1:8000"


class Command(BaseCommand):
    help = "通过标准输入和输出提供 MCP 服务。"

    def handle(self, *args: Any, **options: Any) -> None:
        # Whoever can run this can read the database, so no key is asked for.
        caller = Caller(ApiKey(all_apps=True), "stdio", settings.PUBLIC_URL or SERVE_DEFAULT_URL)
        create_server(lambda _: caller).run("stdio")
