"""From a missed question to a right answer."""

from datetime import date

import pytest
from playwright.sync_api import expect

from chat.models import ApprovedAnswer, Message
from chat.staff.worklist import grouped, open_questions
from knowledge.editing import delete_article, save_article
from knowledge.models import Article, Document
from knowledge.publishing import withdraw

PARKING = "大厅门口能停电动车吗？"
PARKING_ANSWER = "电动车可以免费停放在大厅东侧的车棚。"
SLANG = "小本本弄丢了得掏几个子儿"


def remedy(client, message, step, **fields):
    data = {"step": step, "wordings": [message.question], **fields}
    return client.post(f"/admin/chat/openquestion/{message.pk}/", data)


def write_answer(office, client, **fields):
    fields = {"question": PARKING, "answer": PARKING_ANSWER, "knowledge_base": office.base.pk, **fields}
    assert remedy(client, office.ask(PARKING), "answer", **fields).status_code == 302
    return ApprovedAnswer.objects.get()


def ask_on_page(page, question):
    page.goto("/apps/permits/")
    page.fill("#question", question)
    page.click("#send")
    expect(page.locator(".turn").last.get_by_role("button", name="有帮助", exact=True)).to_be_visible(timeout=30_000)
    return page.locator(".turn .answer").last


def test_a_publisher_mends_two_missed_questions_in_the_browser(office, page):
    for question in (PARKING, SLANG):
        expect(ask_on_page(page, question).locator(".badge-source")).to_have_count(0)
    page.goto("/admin/")
    page.fill("#id_username", "publisher")
    page.fill("#id_password", "secret")
    page.press("#id_password", "Enter")
    page.get_by_role("link", name="2 待办问题").click()

    page.locator(".work", has_text=PARKING).get_by_role("link").click()
    page.get_by_label("答案", exact=True).fill(PARKING_ANSWER)
    page.get_by_role("button", name="发布标准答案").click()

    page.locator(".work", has_text=SLANG).get_by_role("link").click()
    page.get_by_label("换个说法查找条文").fill("补领工本费")
    page.keyboard.press("Enter")
    page.get_by_label("第六条").check()
    page.get_by_role("button", name="把问法加到所选条文").click()
    expect(page.get_by_text("没有待办问题")).to_be_visible()

    for question, words in {PARKING: "大厅东侧的车棚", SLANG: "二十元"}.items():
        answer = ask_on_page(page, question)
        expect(answer).to_contain_text(words)
        expect(answer.locator(".badge-source").first).to_be_visible()


def test_the_list_groups_missed_corrected_and_unhelpful_questions(office, model):
    model.will_say("公安机关应当自受理之日起三十日内发放居住证。")
    model.will_say("居住证每年签注一次。")
    model.will_say("首次申领居住证免收工本费。")
    for question in ["居住证多少日内发放？", PARKING, "大厅门口能不能停电动车", "居住证多久签注一次？"]:
        office.ask(question)
    Message.objects.filter(pk=office.ask("首次申领免收工本费吗？").pk).update(helpful=False)
    groups = grouped(open_questions(Message.objects.all()))
    found = [(key, count) for group in groups for key, _, count in group.troubles]
    assert found == [("unanswered", 2), ("unhelpful", 1), ("corrected", 1)]


def test_an_editors_answer_waits_for_a_publisher(office):
    answer = write_answer(office, office.editor)
    assert office.ask(PARKING).status == "not_found"
    assert "已有草稿" in office.publisher.get("/admin/chat/openquestion/").text
    address, fields = f"/admin/chat/approvedanswer/{answer.pk}/change/", {"question": PARKING, "answer": PARKING_ANSWER}
    assert office.publisher.post(address, fields | {"_search": "1"}).status_code == 200
    assert ApprovedAnswer.objects.get().article is None
    assert office.publisher.post(address, fields).status_code == 302
    assert not open_questions(Message.objects.all())
    assert "车棚" in office.ask(PARKING).answer
    assert office.editor.post(address, fields).status_code == 403


@pytest.mark.parametrize("action", ["take_back", "delete_selected"])
def test_an_answer_taken_back_is_no_longer_cited(office, action):
    data = {"action": action, "_selected_action": write_answer(office, office.publisher).pk, "post": "yes"}
    office.editor.post("/admin/chat/approvedanswer/", data)
    assert "车棚" in office.ask(PARKING).answer
    office.publisher.post("/admin/chat/approvedanswer/", data)
    assert office.ask(PARKING).status == "not_found"


def edit(article):
    article.text = "居住证每两年签注一次。"
    save_article(article)


CHANGES = {
    "edited": edit,
    "deleted": delete_article,
    "withdrawn": lambda article: withdraw(article.document),
    "expired": lambda article: Document.objects.filter(articles=article).update(expires_on=date(2020, 1, 1)),
    "superseded": lambda article: Document.objects.filter(articles=article).update(superseded_on=date(2020, 1, 1)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_answer_comes_up_for_review_when_its_basis_changes(office, change):
    article = Article.objects.get(clause="第五条")
    answer = write_answer(office, office.publisher, articles=[article.pk])
    assert not ApprovedAnswer.objects.due_for_review()
    CHANGES[change](article)
    assert PARKING in office.publisher.get("/admin/chat/approvedanswer/?state=review").text
    address = f"/admin/chat/approvedanswer/{answer.pk}/change/"
    assert "当时：居住证每年签注一次。" in office.publisher.get(address).text
    office.publisher.post(address, {"question": PARKING, "answer": "电动车请停放在西侧。"})
    assert not ApprovedAnswer.objects.due_for_review()
    assert "西侧" in office.ask(PARKING).answer


def test_each_remedy_needs_its_role_and_its_fields(office):
    message = office.ask(PARKING)
    assert remedy(office.editor, message, "attach", articles=[Article.objects.first().pk]).status_code == 403
    assert remedy(office.auditor, message, "dismiss").status_code == 403
    assert remedy(office.outsider, message, "dismiss").status_code == 404
    incomplete = remedy(office.publisher, message, "attach", answer="写了一半").text
    assert "请先填写或选择条文" in incomplete
    assert "写了一半" in incomplete
    assert remedy(office.editor, message, "dismiss").status_code == 302
    assert not open_questions(Message.objects.all())
