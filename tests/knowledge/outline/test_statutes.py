from datetime import date

import pytest

from tests.knowledge.readers.builders import RULE, RULE_ARTICLES, read, texts


def test_a_wrapped_cross_reference_stays_in_its_article():
    outline = read(
        ["某某办法", "第四条 应当登记。", "第五条 申请人应当提交本办法", "第十二条规定的材料。", "第六条 不收费。"]
    )
    assert texts(outline)["第五条"] == "申请人应当提交本办法第十二条规定的材料。"
    assert list(texts(outline)) == ["第四条", "第五条", "第六条"]


def test_a_mention_of_the_very_next_article_does_not_begin_it():
    outline = read(["某某办法", "第一条 应当登记。", "第二条所列人员除外。", "第二条 军人另行规定。"])
    assert texts(outline) == {"第一条": "应当登记。\n第二条所列人员除外。", "第二条": "军人另行规定。"}


def test_an_article_may_open_by_citing_another():
    outline = read(["某某办法", "第一条 应当登记。", "第二条 第一条规定的登记不收费。", "第三条　的士司机除外。"])
    assert texts(outline) == {"第一条": "应当登记。", "第二条": "第一条规定的登记不收费。", "第三条": "的士司机除外。"}


def test_contents_are_skipped_and_divisions_are_known():
    heads = ["第一编 总　　则", "第一章 一般规定", "第一节 登记"]
    outline = read(
        ["某某法", "目　录", *heads, "附　则", *heads, "第一条 甲。", "第一条之一 乙。", "附　则", "第2条 丙。"]
    )
    assert [(a.chapter, a.section, a.clause) for a in outline.articles] == [
        ("第一编 总则 第一章 一般规定", "第一节 登记", "第一条"),
        ("第一编 总则 第一章 一般规定", "第一节 登记", "第一条之一"),
        ("附则", "", "第二条"),
    ]


@pytest.mark.parametrize("labels", [("二条", "第三条"), ("第二", "第三条"), ("第二条", "第四条"), ("第三条", "第三条")])
def test_slips_in_the_numbering_lose_no_article_and_warn(labels):
    outline = read(["某某办法", "第一条 甲。", f"{labels[0]} 乙。", f"{labels[1]} 丙。"])
    assert [article.text for article in outline.articles] == ["甲。", "乙。", "丙。"]
    assert outline.warnings


def test_a_wildly_mistyped_number_is_still_an_article():
    outline = read(["某某办法", "第一条 甲。", "第十二条 乙。", "第三条 丙。"])
    assert [article.text for article in outline.articles] == ["甲。", "乙。", "丙。"]


def test_a_number_used_twice_cites_both_texts():
    outline = read(["某某办法", "第一条 甲。", "第二条 乙。", "第二条 丙。", "第三条 丁。"])
    assert texts(outline) == {"第一条": "甲。", "第二条": "乙。\n丙。", "第三条": "丁。"}
    assert "两次" in outline.warnings[0]


def test_articles_run_together_in_one_paragraph_are_parted():
    outline = read(["某某办法", "第一章 总则 第一条 依照第二条办理。第二条 乙。 第二章 附则 第三条 丙。"])
    assert texts(outline) == {"第一条": "依照第二条办理。", "第二条": "乙。", "第三条": "丙。"}
    assert [article.chapter for article in outline.articles] == ["第一章 总则", "第一章 总则", "第二章 附则"]


def test_an_amendment_does_not_own_the_articles_that_it_quotes():
    lines = [
        "关于修改《某某办法》的决定",
        "一、将第一条修改为：",
        "第一条 甲。",
        "二、增加两条：“第五条 乙。",
        "第六条 丙。”",
    ]
    outline = read(lines)
    assert outline.title == lines[0]
    assert not any(article.clause.startswith("第") for article in outline.articles)
    assert "第六条 丙。" in outline.articles[-1].text


def test_a_notice_gives_its_rule_the_title_and_keeps_its_own_substance():
    notice = [
        "示例市人民政府文件",
        "示府发[2024]7号",
        "示例市人民政府关于印发《示例市",
        "居住证管理办法》的通知",
        "各区人民政府：",
    ]
    notice += [
        "现将《示例市居住证管理办法》印发给你们，请遵照执行。",
        "旧证可以使用到2024年年底。",
        "示例市人民政府",
        "2024年1月5日",
    ]
    imprint = ["抄送：市委办公室。", "示例市人民政府办公室 2024年1月8日印发"]
    outline = read([*notice, "（此件公开发布）", *RULE, "附件1", "收费表", "补领每证20元。", *imprint])
    assert (outline.title, outline.number, outline.issuer) == (RULE[0], "示府发〔2024〕7号", "示例市人民政府")
    assert outline.issued_on == date(2024, 1, 5)
    assert texts(outline) == {"前言": "旧证可以使用到2024年年底。", **RULE_ARTICLES, "附件1 收费表": "补领每证20元。"}


def test_a_second_rule_in_the_file_is_cited_by_its_name():
    outline = read([*RULE, "示例市积分管理细则", "第一条 甲。", "第二条 乙。"])
    assert texts(outline) == {**RULE_ARTICLES, "示例市积分管理细则 第一条": "甲。", "示例市积分管理细则 第二条": "乙。"}


def test_text_broken_at_a_margin_is_rejoined():
    body = "申请人应当如实提交居住证明和就业证明，并对材料的真实性负责。" * 2
    lines = [f"　　第{number}条 {body}" for number in "一二三"]
    outline = read(["某某办法", *(line[start : start + 24] for line in lines for start in range(0, len(line), 24))])
    assert [article.text for article in outline.articles] == [body] * 3


@pytest.mark.parametrize(
    "spelling",
    ["2015年1月1日", "二〇一五年一月一日", "二○一五年元月一日", "2015.1.1", "2015-01-01", "２０１５ 年 １ 月 １ 日"],
)
def test_dates_in_every_spelling(spelling):
    outline = read(["某某办法", f"第一条 本办法自{spelling}起施行，有效期五年。"])
    assert (outline.effective_on, outline.expires_on) == (date(2015, 1, 1), date(2019, 12, 31))


@pytest.mark.parametrize(
    ("closing", "start", "end"),
    [
        ("本办法自公布之日起施行。", date(2020, 2, 10), None),
        ("本办法自发布之日起30日后施行。", date(2020, 3, 11), None),
        ("本办法自印发之日起试行，试行期2年。", date(2020, 2, 10), date(2022, 2, 9)),
        ("本办法自2020年3月1日起施行，有效期至2022年6月30日。", date(2020, 3, 1), date(2022, 6, 30)),
        ("本办法有效期自2020年3月1日至2023年2月28日。", date(2020, 3, 1), date(2023, 2, 28)),
        ("本办法自2020年3月1日起施行。2010年1月1日起施行的《旧办法》同时废止。", date(2020, 3, 1), None),
        ("依照本办法发放的居住证有效期五年。", None, None),
        ("凭证按本办法发放。补贴每年核定后执行，有效期1年。", None, None),
        ("本办法自2020年2月30日起施行。", None, None),
    ],
)
def test_the_days_in_force(closing, start, end):
    outline = read(["某某办法", "（2020年2月10日示例市人民政府令第3号公布）", f"第一条 {closing}"])
    assert (outline.effective_on, outline.expires_on) == (start, end)


def test_editions_share_a_title_and_issuer_and_their_dates_order_them():
    passed = "2005年8月28日示例省第十届人民代表大会常务委员会第三次会议通过"
    amended = "根据2012年10月26日示例省第十一届人民代表大会常务委员会第九次会议《关于修改〈示例省供水条例〉的决定》修正"
    old, new = (
        read(["示例省供水条例", f"（{history}）", "第一条 本条例自2006年3月1日起施行。"])
        for history in (passed, f"{passed}　{amended}")
    )
    assert old.issuer == new.issuer == "示例省人民代表大会常务委员会"
    assert (old.effective_on, new.effective_on) == (date(2006, 3, 1), date(2012, 10, 26))
    assert list(texts(new)) == ["第一条"]


def test_a_decree_names_the_issuer_and_the_dates():
    decree = "《示例市居住证管理办法》已经2024年1月2日市政府第9次常务会议通过，现予公布，自2024年3月1日起施行。"
    outline = read(["示例市人民政府令", "第12号", decree, "市长 某某", "2024年1月9日", *RULE])
    assert (outline.title, outline.issuer, outline.number) == (RULE[0], "示例市人民政府", "示例市人民政府令第12号")
    assert (outline.issued_on, texts(outline)) == (date(2024, 1, 9), RULE_ARTICLES)


@pytest.mark.parametrize(("remark", "expected"), [("（征求意见稿）", True), ("(草案)", True), ("（试行）", False)])
def test_a_consultation_draft_is_known_by_its_title(remark, expected):
    outline = read([RULE[0], remark, *RULE[1:]])
    assert (outline.title, outline.consultation) == (RULE[0] + remark, expected)


def test_a_law_republished_with_its_amendment_starts_when_the_amendment_does():
    decision = ["关于修改《某某法》的决定", "一、删去第五条。", "本决定自2012年1月1日起施行。"]
    law = [
        "某某法",
        "（2003年6月28日通过 根据2011年10月29日的决定修正）",
        "第一条 甲。",
        "第二条 本法自2004年1月1日起施行。",
    ]
    outline = read(decision + law)
    assert (outline.title, outline.effective_on, list(texts(outline))[-2:]) == (
        "某某法",
        date(2012, 1, 1),
        ["第一条", "第二条"],
    )


def test_a_database_card_gives_the_facts_and_an_explanation_is_no_part_of_the_last_article():
    card = ["【发布单位】示例市政府", "【发布文号】示府令第8号", "【失效日期】2026-06-30", "【有效性】已废止"]
    outline = read([RULE[0], *card, "第一章", "总则", *RULE[2:], "起草说明", "为了便民。"])
    assert (outline.issuer, outline.number, outline.expires_on) == ("示例市人民政府", "示府令第8号", date(2026, 6, 30))
    assert texts(outline) == {**RULE_ARTICLES, "起草说明": "为了便民。"}
    assert outline.articles[0].chapter == "第一章 总则"
    assert "废止" in outline.warnings[0]
