"""发文字号 as people type them: 示民发〔2024〕17号, 示民发2024-17号, 24年17号文, 国务院令第663号. Plain Python."""

import re
from dataclasses import dataclass

from knowledge.text.numerals import CHINESE, to_number

_SERIAL = rf"第?\s*(?P<serial>[0-9]{{1,5}}|{CHINESE})\s*"
_YEAR = r"(?:19|20)[0-9]{2}|[一二][九〇零○][〇零○一二三四五六七八九]{2}"
_OPEN, _CLOSE = r"[〔\[【(<〈《「{]", r"[〕\]】)>〉》」}]"
_KIND = r"(?:文件|文|令|公告|通知|通告)"
_CODE_ENDS = "发函规办字政府令告"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"{_OPEN}\s*(?P<year>{_YEAR})\s*年?{_CLOSE}\s*{_SERIAL}(?:号{_KIND}?|(?![0-9一-鿿]))",
        rf"(?<![0-9])(?P<year>{_YEAR})(?:年的?|[\s./—_-])*{_SERIAL}号{_KIND}?",
        rf"(?<=[{_CODE_ENDS}])\s*(?P<year>{_YEAR})[\s./—_-]+{_SERIAL}(?![0-9./月日-])",
        rf"(?<![0-9])(?P<year>[0-9]{{2}})年的?\s*{_SERIAL}号{_KIND}?",
        rf"(?<![0-9月])(?P<year>){_SERIAL}号(?:文件|文(?![化明物具体艺学])|令|公告|通知(?![我你他她说去])|通告)",
        rf"(?:(?<=令)|(?<=公告))\s*\(?(?P<year>){_SERIAL}号",
    )
]
_CODE = re.compile(r"[一-鿿]{1,30}$")


@dataclass(frozen=True)
class DocumentNumber:
    before: str  # the characters before it, which may end in the issuer's code
    year: int | None  # its last two digits
    serial: int
    start: int
    end: int

    @property
    def has_code(self) -> bool:
        return len(self.before) > 1 and self.before[-1] in _CODE_ENDS and not self.before.endswith("政府")

    def may_be(self, own: "DocumentNumber") -> bool:
        """Whether a number as asked for fits a document's own."""
        return self.serial == own.serial and (self.year is None or own.year is None or self.year == own.year)

    def code_shared(self, own: "DocumentNumber") -> int:
        """How many last characters of the issuer's code agree."""
        agreeing = [a == b for a, b in zip(reversed(self.before), reversed(own.before), strict=False)]
        return [*agreeing, False].index(False)


def document_number(text: str) -> DocumentNumber | None:
    """The first in a normalized text."""
    if not (found := next(filter(None, (form.search(text) for form in _FORMS)), None)):
        return None
    before = _CODE.search(text[max(0, found.start() - 31) : found.start()].rstrip())
    year = to_number(found["year"]) % 100 if found["year"] else None
    return DocumentNumber(before[0] if before else "", year, to_number(found["serial"]), *found.span())
