"""Passages for an imaginary city, and short ways to run an answer against them."""

import asyncio
from dataclasses import replace

from chat.citations.findings import Passage
from chat.citations.output.sense import LEFT_OUT
from chat.citations.pieces import Grounds, Recommendation, Style
from chat.citations.stream import CheckedStream, CutOff
from chat.citations.verify import verify
from chat.citations.writing import piece_text

RULES = "示例市居住证管理办法"
RESIDENCE = "申领居住证须在本市居住满六个月"
DEADLINE = "公安机关应当自受理之日起十五日内制作发放居住证"
WRONG_DEADLINE = "公安机关应当自受理之日起三十日内制作发放居住证"
ADVICE = "建议您出门前看看天气预报"
MATERIALS = ("本人居民身份证", "近期免冠照片", "房屋租赁合同或者房屋产权证明")
MATERIALS_LEAD = "申领居住证应当提交下列材料"
APP = Recommendation("社保助手", "shebao", "/apps/shebao/")
GROUNDS = Grounds(
    "居住证怎么办理？",
    (
        Passage(RULES, "第四条", f"{RESIDENCE}。", "/articles/4/"),
        Passage(
            RULES,
            "第五条",
            "{}：\n（一）{}；\n（二）{}；\n（三）{}。".format(MATERIALS_LEAD, *MATERIALS),
            "/articles/5/",
        ),
        Passage(RULES, "第六条", f"{DEADLINE}。居住证每年签注一次。", "/articles/6/"),
        Passage(
            "示例市证件收费指南",
            "收费标准",
            "| 事项 | 费用 |\n| --- | --- |\n| 补领居住证 | 20元 |\n| 换领护照 | 120元 |\n\n"
            "缴费网址是https://pay.example.gov.cn/fees。",
        ),
    ),
    (APP,),
)
WEB = replace(GROUNDS, style=Style.WEB)
NOTE = f"\n\n{LEFT_OUT}"
ORANGE = " [[AI建议]]"


def blue(clause):
    return f" [[知识库:{RULES}:{clause}]]"


def text(pieces, grounds=GROUNDS):
    return "".join(piece_text(piece, grounds) for piece in pieces)


def shown(answer, grounds=GROUNDS):
    return text(verify(answer, grounds).pieces, grounds)


def stream(chunks, grounds=GROUNDS, cut_off=False, **options):
    """The finished stream, its pieces, and the text that had been released when each chunk was asked for."""
    checked, pieces, released = CheckedStream(grounds, **options), [], []

    async def reply():
        for chunk in chunks:
            for _ in range(10):
                await asyncio.sleep(0)
            released.append(text(pieces, grounds))
            yield chunk
        if cut_off:
            raise CutOff

    async def read():
        async for piece in checked.pieces(reply()):
            pieces.append(piece)

    asyncio.run(read())
    return checked, pieces, released
