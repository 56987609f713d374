from chat.citations.findings import Passage, Verdict
from chat.citations.pieces import Grounds
from chat.citations.quoting import quote_passages
from tests.chat.citations.support import GROUNDS, MATERIALS, MATERIALS_LEAD, text

FILLER = "".join(f"第{number}号窗口的工作人员负责接待群众并做好记录。" for number in range(80))


def quoted(question, *texts):
    grounds = Grounds(question, tuple(Passage(f"文件{n}", "", words) for n, words in enumerate(texts, 1)))
    return text(quote_passages(grounds).pieces, grounds)


def test_three_passages_are_quoted_verbatim_with_a_claim_each():
    result = quote_passages(GROUNDS)
    badged = [piece for piece in result.pieces if piece.evidence]
    assert {piece.evidence[0].source for piece in badged} == {1, 2, 3}
    for piece, claim in zip(badged, result.claims, strict=True):
        [evidence] = piece.evidence
        assert piece.verbatim
        assert claim.finding.verdict is Verdict.SUPPORTED
        assert claim.text == GROUNDS.passages[evidence.source - 1].text[evidence.start : evidence.end]
        assert (piece.text + piece.tail).endswith(claim.text)


def test_the_relevant_rule_is_found_with_its_exception():
    answer = quoted("补领要交工本费吗", f"{FILLER}补领应当缴纳工本费。但是低保对象除外。{FILLER}")
    assert "补领应当缴纳工本费" in answer
    assert "但是低保对象除外" in answer
    assert "窗口" not in answer


def test_a_list_comes_whole_with_its_lead_in():
    answer = quoted("要带照片吗", f"{FILLER}\n{GROUNDS.passages[1].text}")
    assert all(words in answer for words in (MATERIALS_LEAD, *MATERIALS))


def test_a_row_deep_in_a_table_comes_with_its_header_and_a_note():
    rows = "\n".join(f"| {'犬只登记' if number == 180 else f'事项{number}'} | {number}元 |" for number in range(200))
    answer = quoted("犬只登记的费用", f"| 名称 | 费用 |\n|---|---|\n{rows}")
    assert "| 名称 | 费用 |\n| --- | --- |\n| 犬只登记 | 180元 [[知识库:文件1]] |\n\n（原文共200项" in answer


def test_long_passages_share_about_a_thousand_characters():
    grounds = Grounds("窗口", tuple(Passage(name, "", FILLER.replace("群众", name)) for name in "甲乙丙丁"))
    claims = quote_passages(grounds).claims
    assert 800 < sum(len(claim.text) for claim in claims) <= 1000
    assert {claim.finding.evidence[0].source for claim in claims} == {1, 2, 3}


def test_a_passage_with_no_punctuation_is_still_bounded():
    assert 100 < len(quoted("字", "字" * 20000)) < 1200


def test_a_repeated_passage_makes_room_for_the_next():
    answer = quoted("", "甲事项免费。", "甲事项免费。", "乙事项收费。", "丙事项暂停。")
    assert answer.count("甲事项") == 1
    assert "丙事项暂停 [[知识库:文件4]]" in answer


def test_no_passages_give_no_pieces():
    assert quoted("问题") == ""


def test_office_hours_are_not_taken_for_a_numbered_list():
    hours = "办公时间是上午9:00至12:00、下午13:30至17:00"
    assert hours in quoted("办公时间", f"{hours}。")
