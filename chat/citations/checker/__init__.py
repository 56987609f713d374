"""The local checker: what kind of claim is this, and does it pass that kind's test?"""

from chat.citations.checker.answer import AnswerChecker, Entry
from chat.citations.checker.checker import Checker

__all__ = ["AnswerChecker", "Checker", "Entry"]
