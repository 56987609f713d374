"""Turns daily figures into bars, for a template to draw."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from chat.staff.statistics import Share, Statistics

Reading = Callable[[Counter[str]], float | None]


@dataclass(frozen=True)
class Bar:
    day: date
    label: str
    height: float  # out of 100


@dataclass(frozen=True)
class Chart:
    title: str
    figure: str
    note: str
    top: str  # the value of a full bar
    bars: list[Bar]


def charts(figures: Statistics) -> list[Chart]:
    total = figures.total

    def chart(title: str, note: str, read: Reading, pattern: str, top: float = 0) -> Chart:
        def label(value: float | None) -> str:
            return "—" if value is None else pattern.format(value)

        values = {day: read(counts) for day, counts in figures.days.items()}
        top = top or max(value or 0 for value in values.values()) or 1
        bars = [Bar(day, label(value), round(100 * (value or 0) / top, 1)) for day, value in values.items()]
        return Chart(title, label(read(total)), note, label(top), bars)

    def share(title: str, note: str, part: str, whole: str, top: float = 100) -> Chart:
        return chart(title, note, lambda counts: Share(counts[part], counts[whole]).percent, "{:.0f}%", top)

    def first_seconds(counts: Counter[str]) -> float | None:
        return counts["first_ms"] / counts["questions"] / 1000 if counts["questions"] else None

    right = Share(total["marked_right"], total["marked"])
    daily = total["questions"] / len(figures.days)
    return [
        chart("提问数", f"平均每天 {daily:.1f} 个", lambda counts: counts["questions"], "{:,.0f}"),
        share("知识库答出的比例", f"{total['unanswered']} 个问题没有答案", "answered", "settled"),
        share("蓝色徽章覆盖率", "模型写的句子里，核对后有依据的", "supported", "claims"),
        share("模型自带标记率", f"其中标对的占 {right}", "marked", "claims"),
        share("被纠正的句子", f"{total['corrected']} 句被拦下或换成原文", "corrected", "claims", top=0),
        share("群众满意率", f"{total['rated']} 次评价，{total['liked']} 次有帮助", "liked", "rated"),
        chart("首句平均用时", f"95% 的回答在 {total['p95_ms'] / 1000:.1f} 秒内写完", first_seconds, "{:.1f} 秒"),
    ]
