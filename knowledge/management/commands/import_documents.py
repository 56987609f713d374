import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from knowledge.importing import ImportResult, import_file
from knowledge.models import KnowledgeBase
from knowledge.reading import MAX_UPLOAD_BYTES

OUTCOMES = {"imported": "已导入", "unchanged": "没有变化", "failed": "失败"}
LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


class Command(BaseCommand):
    help = "导入文件或文件夹，并发布其中没有疑问的文档。"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--knowledge-base", required=True, metavar="SLUG", help="不存在时自动创建")
        parser.add_argument("--json", action="store_true", dest="as_json", help="每个文件输出一行 JSON")
        parser.add_argument("--reread", action="store_true", help="重新读取导入过的文件；结果不同的存为新版本的草稿")

    def handle(self, *, paths: list[Path], knowledge_base: str, as_json: bool, reread: bool, **_: Any) -> None:
        try:
            KnowledgeBase(slug=knowledge_base, name=knowledge_base).clean_fields()
        except ValidationError as error:
            raise CommandError(f"--knowledge-base 不合要求：{error.messages[0]}") from error
        files = [file for path in paths for file in files_in(path)]
        if not files:
            raise CommandError("文件夹里没有可以导入的文件。")
        base, _created = KnowledgeBase.objects.get_or_create(slug=knowledge_base, defaults={"name": knowledge_base})
        failures = 0
        with tqdm(files, desc="导入", unit="个", file=sys.stderr) as bar:
            for file in bar:
                result = import_path(base, file, bar, reread)
                failures += result.status == "failed"
                bar.clear()
                self.stdout.write(json_line(file, result) if as_json else plain_lines(file, result))
        if failures:
            raise CommandError(f"有 {failures} 个文件没能导入。")


def files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.iterdir()):
        is_litter = entry.name.startswith((".", "~$")) or entry.name.lower() in LITTER
        if not is_litter and not (entry.is_dir() and (entry.is_symlink() or entry.name.endswith("_files"))):
            yield from files_in(entry)


def import_path(base: KnowledgeBase, file: Path, bar: "tqdm[Path]", reread: bool) -> ImportResult:
    try:
        with file.open("rb") as content:
            data = content.read(MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        cause = "文件不存在" if isinstance(error, FileNotFoundError) else f"无法读取文件：{error.strerror}"
        return ImportResult("failed", error=f"{cause}。")

    def progress(done: int, total: int) -> None:
        bar.set_postfix_str(f"{done}/{total}")

    return import_file(base, data, file.name, progress=progress, reread=reread)


def shown(file: Path) -> str:
    return str(file).encode(errors="replace").decode()


def json_line(file: Path, result: ImportResult) -> str:
    line = {
        "path": shown(file),
        "status": result.status,
        "document_id": result.document.pk if result.document else None,
        "warnings": result.warnings,
        "error": result.error or None,
    }
    return json.dumps(line, ensure_ascii=False)


def plain_lines(file: Path, result: ImportResult) -> str:
    outcome = f"《{result.document.title}》{result.document.articles.count()} 条" if result.document else result.error
    return "\n".join(
        [f"{OUTCOMES[result.status]} {shown(file)}：{outcome}", *(f"  提醒：{each}" for each in result.warnings)]
    )
