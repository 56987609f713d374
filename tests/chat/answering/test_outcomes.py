import pytest

from chat.models import Message, Prompt
from tests.chat.doors.api.test_chat import FIFTEEN_DAYS, HOW_LONG


@pytest.mark.parametrize(
    ("question", "outcome", "status"),
    [
        (HOW_LONG, "quoted", "quoted"),
        ("火星上怎么种土豆", "not_found", "not_found"),
        ("谢谢", "small_talk", "not_found"),
    ],
)
def test_the_status_follows_from_the_outcome(ask, question, outcome, status):
    result, message = ask(question), Message.objects.get()
    assert (result["outcome"], result["status"]) == (message.outcome, message.status) == (outcome, status)
    assert message.model_name == message.prompt_version == ""


def test_an_answer_records_its_model_and_the_version_of_its_prompt(ask, model):
    for ending in ("", "\n要简短。", ""):
        Prompt.objects.filter(pk=Prompt.default(Prompt.Kind.ANSWER).pk).update(
            text=Prompt.shipped_text(Prompt.Kind.ANSWER) + ending
        )
        model.will_say(FIFTEEN_DAYS)
        assert ask(HOW_LONG)["outcome"] == "answered"
    first, edited, restored = Message.objects.values_list("model_name", "prompt_version")
    assert first == restored == ("chat", Prompt.version_of(Prompt.shipped_text(Prompt.Kind.ANSWER)))
    assert edited[1] not in ("", first[1])
