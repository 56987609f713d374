"""Cuts long runs of text into pieces of a citable size."""

from knowledge.text.sentences import sentence_runs

LONGEST = 800  # characters: about a screen, and few enough for several to fit in a prompt


def packed(lines: list[str]) -> list[list[str]]:
    """Runs of whole lines, of about equal length. A line that introduces the next stays with it."""
    total = sum(map(len, lines))
    share = total / (total // LONGEST + 1)
    runs: list[list[str]] = []
    size = 0
    for line in lines:
        full = size >= share or (size + len(line) > LONGEST and size > LONGEST / 8)
        if not runs or (full and (size > LONGEST * 2 or not runs[-1][-1].endswith(("：", ":")))):
            runs.append([])
            size = 0
        runs[-1].append(line)
        size += len(line)
    return runs


def in_sentences(line: str) -> list[str]:
    """The line itself or, if it is far too long, runs of its sentences."""
    return [line] if len(line) <= LONGEST * 1.5 else sentence_runs(line, LONGEST)
