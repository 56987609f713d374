"""An item's fields by name, and which of their values say nothing. Plain Python."""

import re
import unicodedata
from enum import StrEnum

from knowledge.items.words import any_of


class Field(StrEnum):
    CONDITIONS = "受理条件"
    MATERIALS = "申请材料"
    TIME = "办结时限"
    FEE = "收费标准"
    PLACE = "办理地点"
    HOURS = "办理时间"
    PHONE = "咨询电话"
    COMPLAINTS = "投诉电话"
    LINK = "在线办理网址"
    STEPS = "办理流程"
    FAQ = "常见问题"
    AGENCY = "实施主体"


# What a benefit pays. Catalogues have no usual name for it, so it is asked for but never stored.
AMOUNT = "发放标准"


_NUMBER = r"(?:\(?[0-9一二三四五六七八九十]{1,2}[.、)])"
_PLACEHOLDER = re.compile(rf"(?:{_NUMBER}?{any_of('placeholders')}?[\W_]{{0,6}}+){{1,5}}", re.IGNORECASE)
_FREE = re.compile(rf"{_NUMBER}?(?:无|没有)\W*")
_LEAD_IN = re.compile(rf"(?::|[:;。]{_NUMBER}|{any_of('lead_ins')})\W*$")
_LIST = re.compile(rf"[:;。]{_NUMBER}\w")
_LONGEST_PLACEHOLDER, _ENDING = 30, 60


def is_gap(clause: str, text: str) -> bool:
    """Whether the catalogue fails to list this field, though its cell may hold something."""
    plain = "".join(unicodedata.normalize("NFKC", text).split())
    if clause == Field.FEE and _FREE.fullmatch(plain):
        return False
    if len(plain) <= _LONGEST_PLACEHOLDER and _PLACEHOLDER.fullmatch(plain):
        return True
    if clause not in {Field.CONDITIONS, Field.MATERIALS, Field.STEPS}:
        return False
    # A whole list may end in a stray colon, or in a remark that points back at it.
    return bool(_LEAD_IN.search(plain[-_ENDING:])) and (plain.endswith(":") or not _LIST.search(plain))
