"""Cards, menus and the picker in Chromium."""

import pytest
from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from chat.models import App
from tests.chat.catalogue import CARD_LOST, LICENCE, PARKING, STALL, WHICH_CARD, make_catalogue
from tests.chat.pages.support import CHAT, PHONE, ask, assert_accessible, finished
from tests.support.library import make_app, make_document
from tests.support.serving import serving

WHERE = f"{PARKING}在哪里办"


@pytest.fixture
def app(site):
    return make_catalogue(sample_questions=WHERE)


def test_from_a_menu_to_a_card_and_its_other_fields(chat):
    chat.set_viewport_size(PHONE | {"height": 3000})  # so that no button lies half under the sticky header
    ask(chat, WHICH_CARD)
    finished(chat)
    chat.reload()
    expect(finished(chat).get_by_text(CARD_LOST)).to_have_count(1)
    assert_accessible(chat)
    chat.get_by_role("button", name=CARD_LOST).click()
    expect(finished(chat, 2)).to_contain_text("遗失声明")
    ask(chat, LICENCE)
    card = finished(chat, 3)
    expect(card.locator("a.badge-app")).to_have_attribute("href", STALL["在线办理网址"])
    assert_accessible(chat)
    card.get_by_role("button", name="收费标准").click()
    expect(finished(chat, 4)).to_contain_text("不收费")


def test_the_picker_follows_the_conversation_and_can_overrule_it(chat):
    picker = chat.get_by_label("所在地区")
    picker.select_option("测试省测试市东湖区")
    ask(chat, f"西山区的{WHERE}")
    expect(finished(chat)).to_contain_text("西山区政务大厅")
    expect(picker).to_have_value("测试省测试市西山区")
    picker.select_option("测试省测试市东湖区")
    ask(chat, "在哪里办")
    expect(finished(chat, 2)).to_contain_text("东湖区政务大厅")


def test_menus_and_the_picker_need_no_script(browser, site, app):
    with browser.new_context(base_url=site, java_script_enabled=False, viewport=PHONE) as context:
        page = context.new_page()
        page.goto(CHAT)
        page.get_by_label("所在地区").select_option("测试省测试市西山区")
        page.get_by_role("button", name=WHERE).click()
        expect(finished(page)).to_contain_text("西山区政务大厅")
        expect(page.get_by_label("所在地区")).to_have_value("测试省测试市西山区")
        ask(page, WHICH_CARD)
        page.get_by_role("button", name="都不是").click()
        expect(finished(page, 3)).to_contain_text("12345")
        page.get_by_role("button", name=CARD_LOST).click()
        expect(finished(page, 4)).to_contain_text("遗失声明")


def test_the_widget_takes_its_region_from_its_site(page, site, app):
    markup = f'<meta charset="utf-8"><script src="{site}/widget.js" data-app="permits" data-region="西山"></script>'
    with serving(HTMLResponse(markup)) as portal:
        App.objects.update(widget_origins=portal)
        page.goto(portal)
        page.get_by_role("button", name="智能问答").click()
        widget = page.frame_locator("iframe")
        ask(widget, WHICH_CARD)
        widget.get_by_role("button", name=CARD_LOST).click()
        expect(finished(widget, 2)).to_contain_text("遗失声明")
        widget.get_by_role("link", name="新对话").click()
        widget.get_by_role("button", name=WHERE).click()
        expect(finished(widget)).to_contain_text("西山区政务大厅")


def test_there_is_no_picker_where_the_knowledge_has_no_regions(http, app):
    make_app(make_document(base="laws"), slug="laws")
    assert "所在地区" in http.get(CHAT).text
    assert "所在地区" not in http.get("/apps/laws/").text
