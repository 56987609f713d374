"""Carries the checker's questions to the judge model."""

from django.conf import settings

from chat.answering.llm import whole_reply
from chat.citations.judge import AskJudge
from chat.masking import mask


async def ask_judge(system: str, user: str) -> str | None:
    return await whole_reply(settings.JUDGE_MODEL, system, mask(user), settings.JUDGE_TIMEOUT, settings.JUDGE_OPTIONS)


def configured_judge() -> AskJudge | None:
    return ask_judge if settings.JUDGE_MODEL else None
