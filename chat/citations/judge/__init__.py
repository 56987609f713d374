"""A model's opinion on what comparing words cannot settle: rewordings, conclusions and the method of a sum."""

from chat.citations.judge.batches import AskJudge, Judge

__all__ = ["AskJudge", "Judge"]
