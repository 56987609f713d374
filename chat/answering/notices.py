"""What the server itself says before and after the body of an answer."""

from collections.abc import Iterator, Sequence

from chat.answering.matters.menus import menu_paragraphs
from chat.answering.matters.subject import Subject
from chat.answering.outcomes import Outcome
from chat.answering.values import Found, Paragraph, Written
from chat.citations.findings import Kind
from chat.citations.writing import escape_markdown
from chat.models import App
from chat.models.memory import Option

INVITATION = "很高兴为您服务。想办什么事、有什么疑问，请直接告诉我。"
NOTHING_FOUND = "抱歉，没有在知识库中找到与这个问题相关的规定。您可以换个说法再问一次。"
FROM_WEB = "## 搜索结果总结\n\n以下内容来自官方网站的搜索结果，未经工作人员审核，请以网页原文为准。\n\n"


def opening(found: Found) -> Iterator[Paragraph]:
    if found.from_web:
        yield Paragraph(FROM_WEB)
    if found.menu:
        yield from menu_paragraphs(found.menu)


def closing(app: App, subject: Subject, found: Found, written: Written, outcome: Outcome) -> Iterator[Paragraph]:
    if outcome is Outcome.SMALL_TALK:
        region = "" if subject.stays_in_place else subject.place.said
        yield Paragraph(f"好的，按{escape_markdown(str(region))}为您解答。" * bool(region) + INVITATION)
    if found.note and outcome is not Outcome.NOT_FOUND:
        yield Paragraph(escape_markdown(found.note))
    if outcome is Outcome.NOT_FOUND:
        is_said = any(claim.shown and claim.finding.kind is Kind.NOT_COVERED for claim in written.claims)
        apology = [] if is_said else [escape_markdown(found.missing) or NOTHING_FOUND]
        if sentences := [*apology, *ways_to_a_person(app)]:
            yield Paragraph("\n\n".join(sentences))
    if subject.others:
        yield Paragraph(f"您还问到了{_quoted(subject.others)}。我一次只答一件事，请接着再问。")
    if subject.related:
        yield Paragraph(f"相关的办事事项：{_quoted(subject.related)}。")
    if found.web_miss:
        yield Paragraph(found.web_miss)
    if found.matching_app and outcome in {Outcome.QUOTED, Outcome.NOT_FOUND}:
        yield Paragraph("这项服务或许能帮到您", tail="。", apps=(found.matching_app,))


def _quoted(options: Sequence[Option]) -> str:
    return "、".join(f"“{escape_markdown(option.label)}”" for option in options)


def ways_to_a_person(app: App) -> Iterator[str]:
    if app.hotline:
        yield f"如需人工帮助，请拨打 {escape_markdown(app.hotline)}。"
    if app.counter:
        yield f"办事窗口：{escape_markdown(app.counter)}"
