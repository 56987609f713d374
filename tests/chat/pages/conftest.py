import pytest

from tests.chat.pages.support import CHAT, PHONE
from tests.support.library import make_app, make_document


@pytest.fixture
def document(site):
    return make_document(
        issuer="测试市人民政府",
        number="测府规〔2024〕1号",
        effective_on="2024-03-01",
        official_url="https://www.example.gov.cn/rule.html",
    )


@pytest.fixture
def app(document):
    return make_app(document, sample_questions="申领居住证要什么材料？", counter="服务中心一楼")


@pytest.fixture
def chat(page, app):
    """The chat on a phone. A script error or a breach of the content policy fails the test."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
    page.set_viewport_size(PHONE)
    page.goto(CHAT)
    yield page
    assert errors == []
