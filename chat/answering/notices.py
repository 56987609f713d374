"""What the server itself says before and after the body of an answer."""

from collections.abc import Iterator

from chat.answering.outcomes import Outcome
from chat.answering.values import Found, Paragraph, Written
from chat.citations.findings import Kind
from chat.citations.writing import escape_markdown
from chat.models import App

INVITATION = "很高兴为您服务。想办什么事、有什么疑问，请直接告诉我。"
NOTHING_FOUND = "抱歉，没有在知识库中找到与这个问题相关的规定。您可以换个说法再问一次。"
FROM_WEB = "## 搜索结果总结\n\n以下内容来自官方网站的搜索结果，未经工作人员审核，请以网页原文为准。\n\n"


def opening(found: Found) -> Iterator[Paragraph]:
    if found.from_web:
        yield Paragraph(FROM_WEB)


def closing(app: App, found: Found, written: Written, outcome: Outcome) -> Iterator[Paragraph]:
    if outcome is Outcome.SMALL_TALK:
        yield Paragraph(INVITATION)
    if outcome is Outcome.NOT_FOUND:
        is_said = any(claim.shown and claim.finding.kind is Kind.NOT_COVERED for claim in written.claims)
        apology = [] if is_said else [escape_markdown(found.missing) or NOTHING_FOUND]
        if sentences := [*apology, *ways_to_a_person(app)]:
            yield Paragraph("\n\n".join(sentences))
    if found.web_miss:
        yield Paragraph(found.web_miss)
    if found.matching_app and outcome in {Outcome.QUOTED, Outcome.NOT_FOUND}:
        yield Paragraph("这项服务或许能帮到您", tail="。", apps=(found.matching_app,))


def ways_to_a_person(app: App) -> Iterator[str]:
    if app.hotline:
        yield f"如需人工帮助，请拨打 {escape_markdown(app.hotline)}。"
    if app.counter:
        yield f"办事窗口：{escape_markdown(app.counter)}"
