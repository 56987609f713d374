"""Mends the slips of typing by sound: 离昏 for 离婚, 残级证 for 残疾证."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, lru_cache

from knowledge.items.finding.reading.phrases import edges_of
from knowledge.items.finding.word_lists import lines_of
from knowledge.search.word_lists import word_list

LONGEST = 5
_LAST_BY_SOUND = "座".encode("gb2312")


@cache
def _syllables() -> list[tuple[bytes, str]]:
    groups = [group for line in lines_of("sounds.txt") for group in line.split()]
    return sorted((first.encode("gb2312"), group[0]) for group in groups for first in group)


@lru_cache(maxsize=20_000)
def _sound(character: str) -> str:
    code = character.encode("gb2312", "ignore")
    place = bisect_right(_syllables(), code, key=lambda syllable: syllable[0])
    return _syllables()[place - 1][1] if place and code <= _LAST_BY_SOUND else character


def sound_of(text: str) -> str:
    """Equal for texts that sound alike, and as long as the text."""
    return "".join(map(_sound, text))


class Speller:
    def __init__(self, words: Iterable[str]) -> None:
        self._by_sound: dict[str, list[str]] = {}
        for word in sorted(set(words)):
            if 1 < len(word) <= LONGEST:
                self._by_sound.setdefault(sound_of(word), []).append(word)

    def alike(self, typed: str) -> list[str]:
        """The known words that sound like it and differ in one character. None if it is known itself."""
        words = self._by_sound.get(sound_of(typed), [])
        return [] if typed in words else [word for word in words if sum(map(str.__ne__, word, typed)) == 1]

    def mended(self, text: str) -> str:
        sounds, edges = sound_of(text), edges_of(text)
        for length in range(LONGEST, 1, -1):
            for start in range(len(text) - length + 1):
                end = start + length
                if sounds[start:end] in self._by_sound and start in edges and end in edges:
                    words = [word for word in self.alike(text[start:end]) if _is_slip(text, start, word, edges)]
                    if words:
                        text = text[:start] + words[0] + text[end:]
                        edges -= set(range(start + 1, end))
        return text


def _is_slip(text: str, start: int, word: str, edges: set[int]) -> bool:
    """Two characters that make a word, or of which one is as common as 的, were meant."""
    typed = text[start : start + len(word)]
    wrong = next(mine for mine, right in zip(typed, word, strict=True) if mine != right)
    if not edges.intersection(range(start + 1, start + len(word))):
        return False
    return word_list("filler.txt").isdisjoint(typed if len(word) == 2 else wrong)
