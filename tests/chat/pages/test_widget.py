"""The widget on another site, in a Chromium that blocks third-party cookies."""

import pytest
from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from chat.models import App, Message
from tests.chat.pages.support import PHONE, QUESTION, ask, assert_accessible, finished
from tests.support.serving import serving


@pytest.fixture
def portal(site, app):
    markup = f"""<!doctype html><html lang="zh-CN"><title>门户</title><main><h1>门户</h1></main>
        <script src="{site}/widget.js" data-app="permits" async></script></html>"""
    with serving(HTMLResponse(markup)) as address:
        yield address.replace("127.0.0.1", "localhost")  # another site, not merely another port


@pytest.fixture
def visitor(browser, chromium):
    arguments = ["--test-third-party-cookie-phaseout"]
    with browser.browser_type.launch(executable_path=chromium, args=arguments) as strict:
        yield strict.new_page(viewport=PHONE)


def open_widget(page, portal):
    page.goto(portal)
    page.get_by_role("button", name="智能问答").click()
    return page.frame_locator("iframe")


def test_a_whole_visit_needs_no_third_party_cookie(visitor, portal):
    App.objects.update(widget_origins=portal)
    widget = open_widget(visitor, portal)
    ask(widget)
    finished(widget).get_by_role("button", name="有帮助").click()
    expect(widget.get_by_text("谢谢您的反馈")).to_be_visible()
    frame = visitor.frames[1]
    assert "probe" not in frame.evaluate("document.cookie = 'probe=1; SameSite=None; Secure', document.cookie")
    assert_accessible(visitor)
    assert_accessible(frame)

    widget = open_widget(visitor, portal)
    expect(finished(widget).locator(".question")).to_have_text(QUESTION)
    widget.locator(".answer .badge-source").first.click()
    expect(widget.get_by_role("dialog").locator("mark").first).to_be_visible()
    widget.get_by_role("button", name="关闭").click()
    widget.get_by_role("link", name="记录").click()
    widget.get_by_role("link", name="删除全部记录").click()
    widget.get_by_role("button", name="确认删除").click()
    expect(widget.get_by_text("这里没有对话记录")).to_be_visible()
    assert Message.objects.get().erased
    visitor.keyboard.press("Escape")
    expect(visitor.get_by_role("button", name="智能问答", expanded=False)).to_be_focused()


def test_a_site_that_is_not_listed_cannot_embed(page, portal):
    App.objects.update(widget_origins="https://www.example.gov.cn")
    with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
        widget = open_widget(page, portal)
    expect(widget.get_by_label("您的问题")).to_have_count(0)
