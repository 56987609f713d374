"""The local checker: does a passage say what one claim says?"""

from chat.citations.checker.checker import Checker

__all__ = ["Checker"]
