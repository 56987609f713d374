import pytest

from chat.doors.results import source_results
from chat.models import App, Citation
from tests.support.library import read_events
from tests.support.web import PASSPORT_TIME


@pytest.mark.parametrize(
    ("question", "reply", "status"),
    [
        ("居住证多久签注一次，补领要多少钱？", "居住证每年签注一次。补领居住证收取工本费二十元。", "answered"),
        ("普通护照几天签发？", PASSPORT_TIME, "web"),
    ],
)
def test_every_door_gives_the_same_sources(
    site, http, key, openai_client, call_tool, model, web, question, reply, status
):
    App.objects.update(searches_web=True)
    web.finds_passport_pages()
    for _ in range(6):
        model.will_say(reply)

    def by_api(stream):
        return http.post("/api/v1/apps/permits/chat/llm", json={"message": question, "stream": stream}, headers=key)

    def by_openai(stream):
        messages = [{"role": "user", "content": question}]
        return openai_client.chat.completions.create(model="permits", messages=messages, stream=stream)

    plain = by_api(False).json()
    assert (plain["status"], len(plain["sources"])) == (status, 2)
    assert dict(read_events(by_api(True)))["done"]["sources"] == plain["sources"]
    assert by_openai(False).sources == plain["sources"]
    assert list(by_openai(True))[-1].sources == plain["sources"]
    assert call_tool("ask", question=question).structured_content["sources"] == plain["sources"]

    http.get("/apps/permits/")
    form = {"question": question, "csrfmiddlewaretoken": http.cookies.get("csrftoken", "")}
    page = http.post("/apps/permits/ask/", data=form, headers={"Origin": site}, follow_redirects=True).text
    shown = Citation.objects.filter(message__conversation__door="page")
    assert [source.model_dump() for source in source_results(shown)] == plain["sources"]
    assert all(source["document"] in page and source["clause"] in page for source in plain["sources"])
