"""What is said when nothing relevant was found."""

from chat.answering.draft import Draft
from chat.answering.generation import paragraph
from chat.citations.pieces import Piece, Recommendation
from chat.citations.writing import escape_markdown
from chat.models import App

INVITATION = "很高兴为您服务。想办什么事、有什么疑问，请直接告诉我。"
NOTHING_FOUND = "抱歉，没有在知识库中找到与这个问题相关的规定。您可以换个说法再问一次。"


def apology(draft: Draft, app: App, missing: str) -> Piece:
    sentences = [escape_markdown(missing) or NOTHING_FOUND]
    if app.hotline:
        sentences.append(f"如需人工帮助，请拨打 {escape_markdown(app.hotline)}。")
    if app.counter:
        sentences.append(f"办事窗口：{escape_markdown(app.counter)}")
    return paragraph(draft, "\n\n".join(sentences))


def referral(draft: Draft, app: Recommendation) -> Piece:
    return Piece(paragraph(draft, "这项服务或许能帮到您").text, tail="。", apps=(app,))
