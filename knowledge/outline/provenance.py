"""Who issued a document, under what number and when."""

import itertools
import re
from datetime import date

from knowledge.outline.blocks import Block, text_of
from knowledge.outline.cleaning import HAN, squeeze
from knowledge.outline.dates import DATE, dates_in, is_date, parse_date, stated_end, stated_start, stated_starts
from knowledge.outline.labels import is_labelled
from knowledge.outline.structure import Outline
from knowledge.outline.titles import NUMBER, is_office
from knowledge.text.numerals import NUMERAL

_ENACTED = "通过|批准|公布|发布|修正|修订|修改|施行|实施|印发"
_HISTORY = re.compile(rf"[（(]?(?:根据|依据|经)?{DATE}(?:[^。]*(?:{_ENACTED})[^。]{{0,12}}[。）)]*|.{{0,40}}号[）)]?)")
_DECREE = re.compile(r"已[经由于].{0,150}(?:现予|予以|现将.{0,60})(?:公布|发布|颁布)|^现[公发]布《")
_SIGNER = re.compile(rf"(?:[{HAN}]{{0,10}}主席|代?(?:总理|[省市部局县区州署行]长)|主任)[ :：]?[{HAN} ]{{2,5}}")
_SIGNED = re.compile(rf"(.{{0,80}}?) ?({DATE})")
_CONGRESS = re.compile(
    rf"([{HAN}]{{0,20}}?)第{NUMERAL}届([{HAN}]{{0,12}}?)(?:人民代表大会|人大)(常务委员会|常委会)?|(全国)人民代表大会(常务委员会)?"
)
_ORDERED_BY = re.compile(
    rf"(?:^|[日 （(])[经由]?([{HAN}]{{2,30}}?)(?:令|第{NUMERAL}次(?:常务|部务|局务|全体)?会议|批准|[发公]布)"
)


_PLACELESS = re.compile("省|市(?!场)|自治区|区|县")
_BETWEEN_OFFICES = re.compile(f"[ 、]+|(?:(?<=委员会)|(?<=[局厅]))(?=[{HAN}]{{2,3}}[省市](?!场))")


def is_history(text: str) -> bool:
    """An enactment line: （2005年8月28日…通过 根据2012年…修正）."""
    return bool(_HISTORY.fullmatch(text)) and not re.match(f"{DATE}(起|以?[前后]|至|，)", text)


def is_decree(text: str) -> bool:
    return len(text) < 400 and bool(_DECREE.search(text))


def signatures(blocks: list[Block]) -> dict[int, str]:
    """The lines, by position, of each 落款: offices or a signer above a date."""
    found: dict[int, str] = {}
    for index, block in enumerate(blocks):
        signed = _SIGNED.fullmatch(text) if len(text := text_of(block)) < 100 else None
        if not signed or (signed[1] and not _signs(signed[1])):
            continue
        start = index
        while start > 0 and index - start < 12 and _signs(text_of(blocks[start - 1])):
            start -= 1
        if start < index or signed[1] or text_of(blocks[index - 1]).endswith("。"):
            found |= {line: text_of(blocks[line]) for line in range(start, index + 1)}
    return found


def describe(outline: Outline, blocks: list[Block], card: dict[str, str], title: str) -> None:
    """Fills in the number, issuer and dates. `title` is the outermost one, which may name the issuer."""
    lines = [text for block in blocks if (text := text_of(block))]
    head = lines[: next((index for index, line in enumerate(lines[:40]) if is_labelled(line)), 40)]
    first_article = next((index for index, line in enumerate(lines) if line.startswith("第一条")), 0)
    near_start = dict.fromkeys(head + lines[max(0, first_article - 8) : first_article])
    history = [line for line in near_start if is_history(line)]
    signed = list(signatures(blocks).values())
    outline.number = _number(head, history, card)
    outline.issuer = _issuer(head, history, signed, card, title)
    _set_dates(outline, lines, history, signed, card)


def _signs(text: str) -> bool:
    # A seal garbles the names under it in a scan, and may leave gaps in them.
    return is_office(squeeze(re.sub("[（(](盖?章|公章|代章)[）)]", "", text))) or bool(_SIGNER.fullmatch(text))


def _from_card(card: dict[str, str], label: str) -> str:
    return next((value for key, value in card.items() if value and re.fullmatch(label, key)), "")


def _number(head: list[str], history: list[str], card: dict[str, str]) -> str:
    own_lines = [line.partition("签发人")[0].strip("（() ") for line in head if len(line) < 60 and line not in history]
    pairs = [first + second for first, second in itertools.pairwise(own_lines) if first.endswith(("令", "公告"))]
    remarks = [line for line in head if re.fullmatch("[（(].*号[公发]布.*[）)]", line) and line not in history]
    candidates = [_from_card(card, "发文字号|(发布)?文号|文件编号"), *own_lines, *pairs]
    found = [match[0] for line in candidates if (match := NUMBER.fullmatch(line.rstrip("）)")))]
    found += reversed([number for line in history + remarks for number in NUMBER.findall(re.sub(DATE, " ", line))])
    number = re.sub(r"[\[［【(（﹝]([0-9]{4})[\]］】)）﹞]", r"〔\1〕", squeeze(found[0])) if found else ""
    return number.replace("（", "").replace("(", "")


def _issuer(head: list[str], history: list[str], signed: list[str], card: dict[str, str], title: str) -> str:
    """A law's issuer is the body that first passed it, which stays the same through its amendments."""
    enactment = " ".join(history or [line.rpartition("已")[2] for line in head if is_decree(line)])
    enactment = re.sub(f"{DATE}|《[^》]*》", " ", enactment)
    first_signature = signed[: next((index + 1 for index, line in enumerate(signed) if re.search(DATE, line)), 0)]
    signers = [name for line in first_signature if is_office(name := re.sub(rf" ?{DATE}|[（(].?.?章[）)]", "", line))]
    candidates = [
        _congress(enactment),
        _from_card(card, "(发文|制发|制定|颁布)(机关|机构|单位|部门)"),
        title.partition("关于")[0] if "关于" in title else "",
        " ".join(signers),
        *(match[1] for line in head[:6] if (match := re.fullmatch("(.+?)(?:文件|令(?: ?第.{1,6}号)?)", line))),
        *_ORDERED_BY.findall(enactment),
        _from_card(card, "发布(机关|机构|单位|部门)"),
    ]
    named = [name for name in candidates if name and all(map(is_office, name.split()))]
    # 市政府 says less than a fuller name further down the list, or than the place in the title.
    issuer = min(named, key=lambda name: bool(_PLACELESS.match(name)), default="")
    if (level := _PLACELESS.match(issuer)) and (
        place := re.match(f"(?:关于印发《?)?([{HAN}]{{2,8}}?){level[0]}", title)
    ):
        issuer = place[1] + issuer
    issuer = re.sub("(?<=[省市县区])政府", "人民政府", issuer.replace("中华人民共和国", ""))
    return _BETWEEN_OFFICES.sub("、", issuer)


def _congress(enactment: str) -> str:
    congress = _CONGRESS.search(enactment)
    if not congress:
        return ""
    place = re.sub("^(根据|[由经于])?(中华人民共和国)?", "", congress[1] or "") + (congress[2] or congress[4] or "")
    return f"{place}人民代表大会{'常务委员会' if congress[3] or congress[5] else ''}"


def _set_dates(outline: Outline, lines: list[str], history: list[str], signed: list[str], card: dict[str, str]) -> None:
    enacted: list[date] = []
    starts: list[date] = []
    for line in history:
        for day, end in dates_in(line):
            (starts if re.match(" ?起?(施行|实施|生效|执行)", line[end : end + 5]) else enacted).append(day)
    clues = [
        *signed,
        _from_card(card, "(成文|发文|颁布)(日期|时间)"),
        *filter(is_date, lines[:6]),
        card.get("印发日期", ""),
    ]
    clues.append(_from_card(card, "(发布|生成|公开)?(日期|时间)"))
    outline.issued_on = max(enacted, default=None) or next(filter(None, map(parse_date, clues)), None)
    own_lines = [line for line in lines if line not in history]
    start = stated_start(own_lines, outline.issued_on) or parse_date(_from_card(card, "(实施|施行|生效)(日期|时间)"))
    start = max(filter(None, [start, *starts]), default=None)
    outline.expires_on = stated_end(own_lines, start or outline.issued_on)
    outline.expires_on = outline.expires_on or parse_date(_from_card(card, "(废止|失效)(日期|时间)"))
    if re.match("已?(失效|废止|无效)|否", _from_card(card, "有效性|时效性?|(文件|效力)状态")):
        outline.warnings.append("原网页标明本文件已失效或废止，请确认是否还应发布。")
    # An amended law's closing article still names the day on which the first edition took effect.
    if start and enacted and re.search("修[正订改]", "".join(history)):
        start = max(start, *enacted, *(day for _, day in stated_starts(own_lines, outline.issued_on)))
    outline.effective_on = start
