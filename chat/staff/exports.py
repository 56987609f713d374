"""Answer records as a sheet for Excel."""

import csv
import io
import re

from django.db.models import QuerySet
from django.utils import timezone

from chat.doors.results import AI_NOTICE
from chat.models import Message

MOST_ROWS = 20_000
LONGEST_CELL = 32_000  # Excel breaks the row at 32,767 UTF-16 units.
FORMULA = re.compile(r"[\s\x00-\x1f\u200b\ufeff]*[=+\-@＝＋－＠]")
FIELDS = ["question", "answer", "claim_count", "supported_count", "corrected_count", "total_ms", "comment"]
VOTES = {True: "有帮助", False: "没有帮助", None: ""}


def cell(value: object) -> str:
    text = str(value).encode("utf-16-le")[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
    return f"'{text}" if FORMULA.match(text) else text


def ending(message: Message) -> str:
    """A menu's status says that nothing was found."""
    return message.get_outcome_display() if message.outcome == Message.Outcome.CLARIFY else message.get_status_display()


def records_sheet(messages: QuerySet[Message]) -> bytes:
    """CSV with a byte-order mark, without which Excel misreads Chinese. Every row carries the notice."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_ALL)
    headings = [getattr(Message, name).field.verbose_name for name in FIELDS]
    writer.writerow(["提问时间", "应用", "状态", *headings, "评价", "没有帮助的原因", "声明"])
    rows = messages.select_related("conversation__app").defer(None).defer("pieces", "claims", "prompt", "raw_reply")
    for message in rows.iterator():
        asked = f"{timezone.localtime(message.created_at):%Y-%m-%d %H:%M:%S}"
        values = [asked, message.conversation.app, ending(message)]
        values += [getattr(message, name) for name in FIELDS]
        writer.writerow(map(cell, [*values, VOTES[message.helpful], message.get_complaint_display(), AI_NOTICE]))
    return sheet.getvalue().encode("utf-8-sig")
