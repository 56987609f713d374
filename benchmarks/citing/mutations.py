"""Sentences of random statutes, reworded or falsified by rule. They test breadth across laws, not natural wording."""

import random
import re
from collections.abc import Callable

import cn2an
import rjieba

from benchmarks.citing.cases import Case, Sentence, label_of, passages
from benchmarks.corpus import laws
from chat.citations.pieces import Grounds

_AMOUNT = re.compile(
    r"(?<![第月年\d一二三四五六七八九十百千万零])([一二三四五六七八九十百千万]+|\d+)(个工作日|日内|个月|元|周岁)"
)
_OFFICES = ("公安机关", "人民法院", "税务机关", "海关", "民政部门", "人民检察院", "财政部门")
_THINGS = ("护照", "商铺", "学历", "农药", "保险单", "宠物", "燃气", "彩票")
_PLAINER = {
    "应当": "应",
    "或者": "或",
    "不得": "不能",
    "日内": "天内",
    "缴纳": "交",
    "告知": "告诉",
    "以及": "和",
    "予以": "",
}
_TAILS = ("，并须提供无犯罪记录证明", "，相关记录还会纳入个人征信", "，另收手续费35元", "，同时要在当地报纸上登报声明")


def _reword(text: str) -> str:
    for formal, plain in _PLAINER.items():
        text = text.replace(formal, plain)
    return text


def _change_number(text: str, chance: random.Random) -> str:
    if not (found := list(_AMOUNT.finditer(text))) or (match := chance.choice(found))[1][0] in "百千万":
        return text
    return f"{text[: match.start()]}{int(cn2an.cn2an(match[1], 'smart')) * 2}{text[match.end(1) :]}"


def _change_office(text: str, chance: random.Random) -> str:
    named = [office for office in _OFFICES if office in text]
    return text.replace(named[0], chance.choice([o for o in _OFFICES if o not in named]), 1) if named else text


def _change_thing(text: str, chance: random.Random) -> str:
    nouns = [word for word, tag in rjieba.tag(text) if tag == "n" and len(word) > 1]
    return text.replace(chance.choice(nouns), chance.choice(_THINGS), 1) if nouns else text


def _swap(*pairs: tuple[str, str]) -> Callable[[str, random.Random], str]:
    def change(text: str, chance: random.Random) -> str:
        possible = [pair for pair in pairs if re.search(pair[0], text)]
        return re.sub(*chance.choice(possible), text, count=1) if possible else text

    return change


_CHANGES: dict[str, Callable[[str, random.Random], str]] = {
    "paraphrase": lambda text, _: "按照规定，" + text,
    "number": _change_number,
    "agency": _change_office,
    "negation": _swap(("不得", "可以"), ("应当", "无需"), ("可以", "不得"), ("不予", "予以")),
    "modal": _swap(("可以", "必须"), ("应当", "可以"), ("(?<=[元年日岁月])以上", "以下")),
    "condition": _swap(("^[^，]{4,30}的，(?=[^，]{12,}$)", ""), ("(?<=[^并])且", "或者"), ("日前", "日后")),
    "invented": _change_thing,
    "addon": lambda text, chance: text + chance.choice(_TAILS),
}


def mutated_cases(each: int, seed: int = 0) -> list[Case]:
    """`each` one-sentence answers of every kind, with the article and five neighbours as passages."""
    chance = random.Random(seed)
    long_laws = [rows for rows in laws().values() if len(rows) >= 6]
    cases: list[Case] = []
    for kind, change in _CHANGES.items():
        wanted = len(cases) + each
        while len(cases) < wanted:
            rows = chance.choice(long_laws)
            first, position = chance.randrange(len(rows) - 5), chance.randrange(6)
            sentence = chance.choice(re.split("[。\n]", rows[first + position]["text"]))
            if not 15 <= len(sentence) <= 110 or re.search("[：:；（(《]|本[法条]|前款", sentence):
                continue
            if (changed := change(sentence, chance)) != sentence:
                answer = _reword(changed) + "。"
                grounds = Grounds("", passages(row["id"] for row in rows[first : first + 6]))
                labelled = Sentence(0, len(answer), label_of(kind), kind, frozenset({position + 1}))
                cases.append(Case("mutated", grounds, answer, (labelled,)))
    return cases
