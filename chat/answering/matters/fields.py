"""An item's fields, and which of them an answer gives."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from chat.answering.matters.words import matter_of, pattern
from knowledge.items.fields import AMOUNT, Field, is_gap
from knowledge.models import Article, Document, Region
from knowledge.search.question.matter import particulars
from knowledge.text.spelling import normalize

CARD = (Field.CONDITIONS, Field.MATERIALS, Field.TIME, Field.PLACE, Field.PHONE, Field.LINK)
# Stands among the fields asked for, where the citizen wants whatever they have not been given yet.
THE_REST = "其余内容"


@dataclass(frozen=True, eq=False)
class Item:
    document: Document
    region: Region | None

    @cached_property
    def articles(self) -> dict[str, Article]:
        return {article.clause: article for article in self.document.articles.all()}

    @cached_property
    def listed(self) -> list[str]:
        """The fields that say something."""
        return [clause for clause, article in self.articles.items() if not is_gap(clause, article.text)]

    def fields_for(self, asked: Sequence[str], shown: Collection[str]) -> list[str]:
        """With the phone after any gap."""
        if THE_REST in asked:
            asked = [clause for clause in self.listed if clause not in shown] or self.listed
        elif Field.STEPS in asked and Field.STEPS not in self.listed:
            asked = [*asked, *(clause for clause in CARD if clause in self.listed)]  # they say how it goes
        asked = [self._amount_field if clause == AMOUNT else clause for clause in asked]
        fields = list(asked or [clause for clause in CARD if clause != Field.LINK or clause in self.listed])
        needs_phone = not set(fields) <= set(self.listed) and Field.PHONE in self.listed
        return list(dict.fromkeys(map(str, [*fields, *[Field.PHONE] * needs_phone])))

    @property
    def _amount_field(self) -> str:
        """Of a parking space, 每个月多少钱 asks for the fee."""
        usual = AMOUNT if pattern("benefit").search(self.document.title) else Field.FEE
        return next(filter(pattern("amount_column").search, self.listed), usual)

    def has_in_its_faq(self, question: str) -> bool:
        """Whether its 常见问题 take up what the question says besides the item's name: 可以代办吗."""
        if Field.FAQ not in self.listed:
            return False
        own = normalize(f"{self.document.title} {self.document.item.everyday} {self.document.item.phrasings}")
        asked = particulars(matter_of(question))
        points = [each for each in asked if not each.subject and len(each.spellings[0]) > 1 and each.presence(own) < 1]
        faq = normalize(self.articles[Field.FAQ].text)
        return any(each.presence(faq) == 1 for each in points)

    def says(self, asked: Sequence[str], shown: Collection[str]) -> frozenset[tuple[str, str]]:
        """Equal for two copies if a citizen would be told the same."""
        return frozenset(
            (clause, "".join(normalize(self.articles[clause].text).split()) if clause in self.listed else "")
            for clause in self.fields_for(asked, shown)
        )
