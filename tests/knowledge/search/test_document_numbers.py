import random

import pytest

from knowledge.search import retrieve, search
from knowledge.search.question.document_numbers import document_number
from knowledge.text.spelling import normalize
from tests.knowledge.search.conftest import Talk, labels
from tests.support.library import make_app, make_document

ALLOWANCE, RELIEF = "关于调整高龄津贴的通知", "关于调整低保标准的通知"


@pytest.fixture
def notices(keywords_only):
    texts = {"一、标准": "每人每月{}元。", "二、执行时间": "自2024年7月1日起执行。"}
    return [
        make_document(title, {clause: text.format(amount) for clause, text in texts.items()}, number=number)
        for title, number, amount in [(RELIEF, "测民发〔2024〕32号", 900), (ALLOWANCE, "测民发〔2024〕23号", 100)]
    ]


def test_a_number_finds_its_document_however_it_is_typed(notices, http):
    talk, bases = Talk(http, make_app(*notices)), [notices[0].knowledge_base_id]
    spellings = "测民发〔2024〕23号 测民发[2024]23号 请问测民发（２０２４）第２３号讲了什么 测民发2024-23 2024年23号文"
    for question in [*spellings.split(), "24年23号文件", "二十三号文", "测民发 2024 23号", "民发【2024】023号"]:
        assert {source["document"] for source in talk.ask(question)[0]["sources"]} == {ALLOWANCE}, question
        assert search(question, bases)[0].article.document.title == ALLOWANCE
    assert labels(retrieve("测民发〔2024〕32号什么时候执行", bases).hits)[0] == f"{RELIEF} 二、执行时间"
    assert labels(retrieve("什么时候执行", bases, ["2024年23号文"]).hits)[0] == f"{ALLOWANCE} 二、执行时间"


def test_a_like_number_never_passes_for_it(notices):
    bases = [notices[0].knowledge_base_id]
    for question in ["2024年3号文", "2023年23号文", "测府发〔2024〕23号", "邻民发〔2024〕23号"]:
        found = retrieve(question, bases)
        assert (found.hits, found.missing) == ([], "没有找到这个文号的现行文件。"), question
    make_document("关于废止文件的通知", {"正文": "测民发〔2019〕5号即日起废止。"}, number="测民发〔2025〕23号")
    assert labels(retrieve("测民发〔2019〕5号还有效吗", bases).hits) == ["关于废止文件的通知 正文"]
    assert sorted(retrieve("23号文", bases).choices) == ["测民发〔2024〕23号", "测民发〔2025〕23号"]


def test_addresses_and_dates_are_no_numbers():
    for text in [
        "示例路17号在哪",
        "2024年3月17号能办吗",
        "每月5号发工资",
        "3号窗口",
        "17号文化路",
        "2024年17岁",
        "5号通知我去拿证",
    ]:
        assert document_number(text) is None, text


def test_any_year_and_serial_are_read_back():
    chance = random.Random(2)
    forms = ["示府办发〔{}〕{}号", "示府办发({}){}号文", "{}年第{}号公告", "示府规{}-{}", "示府函［{}］第 {} 号"]
    for _ in range(300):
        year, serial = chance.randint(1980, 2030), chance.randint(1, 9999)
        read = document_number(normalize(f"请问{chance.choice(forms).format(year, serial)}是什么"))
        assert (read.year, read.serial) == (year % 100, serial)
