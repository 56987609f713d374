"""What an import of a catalogue did, or would do. It is stored with its upload, as JSON."""

from dataclasses import dataclass, field

MOST_LISTED = 200
_LONGEST_TEXT = 500


@dataclass
class Report:
    counts: dict[str, int]  # added, changed, unchanged and missing
    # The first few of each: {"name", "code", "region"}, with "changes" for a changed item.
    added: list[dict[str, object]] = field(default_factory=list)
    changed: list[dict[str, object]] = field(default_factory=list)
    missing: list[dict[str, object]] = field(default_factory=list)
    other_columns: list[str] = field(default_factory=list)
    withdrawn: int = 0

    @property
    def has_differences(self) -> bool:
        return bool(self.added or self.changed or self.missing)

    @property
    def summary(self) -> str:
        counted = "新增 {added} 项，修改 {changed} 项，没有变化 {unchanged} 项，缺少 {missing} 项".format(**self.counts)
        return counted + f"，撤回 {self.withdrawn} 项" * bool(self.withdrawn)


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
