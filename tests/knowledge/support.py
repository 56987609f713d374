from knowledge.importing import import_file
from knowledge.search import search

TITLE = "测试市居住证管理办法"


def rule(fee="二十元", start="2020年1月1日", title=TITLE, extra=()):
    texts = ["为了规范居住证管理，制定本办法。", *extra, f"补领居住证的工本费为{fee}。", f"本办法自{start}起施行。"]
    articles = [f"第{number}条 {text}" for number, text in zip("一二三四五六", texts, strict=False)]
    return "\n\n".join([f"# {title}", *articles]).encode()


def guide(place):
    return f"# 办事指南\n\n## 办理地点\n\n请到{place}办理。\n\n## 收费\n\n不收取工本费。".encode()


def bring(base, data, name="文件.md", **options):
    result = import_file(base, data, name, **options)
    assert result.status == "imported", result
    return result.document


def found(base, query="补领居住证的工本费"):
    return "".join(hit.article.text for hit in search(query, [base.pk]))
