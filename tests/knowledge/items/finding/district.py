"""An invented district's catalogue, names alone, and a conversation with it on keywords."""

from pathlib import Path

from knowledge.items.finding.conversation import Conversation
from knowledge.items.finding.matters import MENU, Certainty
from knowledge.items.finding.ranking.index import Entry, Index
from knowledge.items.finding.ranking.ranker import Ranker
from knowledge.text.spelling import normalize

NAMES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split()


def ranker_of(names=NAMES, glossary=None):
    return Ranker(Index([Entry(name) for name in names]), glossary or {}, lambda text: None)


def talk(ranker, *messages):
    """The last turn's certainty, menu and fields."""
    current = None
    for number, message in enumerate(messages):
        turn = Conversation(ranker, current, list(map(normalize, messages[:number]))).turn(normalize(message))
        current = turn.odds.rows[0] if turn.certainty is Certainty.SURE else None
    return turn.certainty, [ranker.index.entries[row].name for row in turn.odds.rows[:MENU]], turn.fields
