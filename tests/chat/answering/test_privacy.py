from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.masking import mask
from chat.models import Citation, Conversation, Message
from chat.tasks import enforce_retention


@pytest.mark.parametrize(
    ("number", "kind"),
    [
        ("11010119900307123X", "身份证号"),
        ("110101 19900307 123x", "身份证号"),
        ("110101900307123", "身份证号"),
        ("１１０１０１１９９００３０７１２３４", "身份证号"),
        ("13800138000", "电话号码"),
        ("+86 138-0013-8000", "电话号码"),
        ("138 - 0013 - 8000", "电话号码"),
        ("138/0013\u20118000", "电话号码"),
        ("110 101 199 003 071 234", "身份证号"),
        ("010-65551234", "电话号码"),
        ("（0571）8555 1234", "电话号码"),
        ("6222 0212 3456 7890 123", "银行卡号"),
        ("6222021234567890", "银行卡号"),
        ("E12345678", "证件号"),
    ],
)
def test_personal_numbers_are_masked(number, kind):
    assert mask(f"号码是{number}，请查") == f"号码是（{kind}已隐去），请查"


@pytest.mark.parametrize(
    "text",
    [
        "拨打12345或12333",
        "民法典第1077条",
        "工资13000 15000 3个月",
        "2025-03-01起缴费15000元",
        "2019 2020 2021 2022 年",
        "国发〔2016〕40号",
    ],
)
def test_ordinary_numbers_stay(text):
    assert mask(text) == text


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.text("我的电话是，。abc"), st.from_regex(r"1[3-9][0-9]([ -]?[0-9]{4}){2}", fullmatch=True), st.text("怎么办？")
)
def test_a_mobile_number_is_masked_wherever_it_stands(before, number, after):
    assert mask(before + number + after) == f"{before}（电话号码已隐去）{after}"


def test_records_past_retention_are_deleted(ask):
    old, recent = ask("居住证多久签注一次？"), ask("居住证多久签注一次？")
    long_ago = timezone.now() - timedelta(days=366)
    Message.objects.filter(pk=old["message_id"]).update(created_at=long_ago)
    Conversation.objects.update(created_at=long_ago)
    enforce_retention(timestamp=0)
    assert str(Conversation.objects.get().pk) == recent["conversation_id"]
    assert {str(citation.message_id) for citation in Citation.objects.all()} == {recent["message_id"]}
