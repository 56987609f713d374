"""A small invented catalogue, and ways to write it."""

import csv
import io

from knowledge.importing import import_file
from knowledge.models import ServiceItem

HEADER = ["实施编码", "事项名称", "所属区划", "实施主体", "受理条件", "申请材料", "承诺办结时限", "咨询电话"]


def row(code, name, region="测试市东湖区", **cells):
    usual = [code, name, region, "民政局", "年满六十周岁。", "1.身份证\n2.照片", "3(工作日)", "0000-1234"]
    return dict(zip(HEADER, usual, strict=True)) | cells


ROWS = [row("A1", "老年卡申领"), row("A2", "高龄津贴申请"), row("B1", "老年卡申领", "测试市南山区")]


def table(rows=ROWS):
    return [list(rows[0]), *(list(each.values()) for each in rows)]


def as_csv(lines, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(lines)
    return text.getvalue().encode(encoding)


def bring(base, rows=ROWS, **options):
    return import_file(base, as_csv(table(rows)), "目录.csv", **options)


def counts(result):
    return {kind: count for kind, count in result.items.counts.items() if count}


def item(code):
    return ServiceItem.objects.get(code=code)


def fields(code):
    return dict(item(code).document.articles.values_list("clause", "text"))
