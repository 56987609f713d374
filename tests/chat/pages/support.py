import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

CHAT = "/apps/permits/"
QUESTION = "居住证多久能办下来？"
FIFTEEN_DAYS = "公安机关应当自受理之日起十五日内发放居住证"
PHONE = {"width": 360, "height": 740}

expect.set_options(timeout=30_000)


def ask(page, question=QUESTION):
    page.get_by_label("您的问题").fill(question)
    page.get_by_role("button", name="发送").click()


def finished(page, count=1):
    expect(page.locator(".turn[id]")).to_have_count(count)
    return page.locator(".turn").last


def assert_accessible(page):
    results = Axe().run(
        page, options={"resultTypes": ["violations"], "iframes": False, "rules": {"target-size": {"enabled": True}}}
    )
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def csrf(client):
    return {"csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get(CHAT).text)[1]}


def post_question(client, question=QUESTION, **fields):
    return client.post(f"{CHAT}ask/", data={**csrf(client), "question": question, **fields})
