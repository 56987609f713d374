"""Carries the checker's questions to the judge model."""

from django.conf import settings

from chat.answering.llm import short_reply
from chat.citations.judging import AskJudge
from chat.citations.stream import CutOff
from chat.masking import mask


async def ask_judge(system: str, user: str) -> str | None:
    try:
        return await short_reply(settings.JUDGE_MODEL, system, mask(user), settings.JUDGE_TIMEOUT)
    except CutOff:
        return None


def configured_judge() -> AskJudge | None:
    return ask_judge if settings.JUDGE_MODEL else None
