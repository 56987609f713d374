from tests.support.library import PERMIT, PERMIT_TITLE


def test_search_gives_the_best_articles_first(http, key):
    response = http.post("/api/v1/apps/permits/search", json={"query": "请问居住证咋签注呀", "limit": 2}, headers=key)
    first, second = response.json()["results"]
    assert (first["document"], first["clause"], first["text"]) == (PERMIT_TITLE, "第五条", PERMIT["第五条"])
    assert first["score"] >= second["score"]
    assert "/documents/" in first["url"]


def test_verify_locates_each_claim_in_the_submitted_text(http, key):
    answer = "# 𠮷市居住证\n您好！\n居住证每年签注一次。公安机关应当自受理之日起三十日内发放居住证。建议您提前预约。"
    passages = [{"document": PERMIT_TITLE, "clause": clause, "text": PERMIT[clause]} for clause in ["第四条", "第五条"]]
    result = http.post("/api/v1/verify", json={"answer": answer, "passages": passages}, headers=key).json()
    assert [(answer[each["start"] : each["end"]], each["verdict"], each["sources"]) for each in result["claims"]] == [
        ("居住证每年签注一次。", "supported", [2]),
        ("公安机关应当自受理之日起三十日内发放居住证。", "conflict", [1]),
        ("建议您提前预约。", "unsupported", []),
    ]
    assert "三十日" not in result["answer"]
    assert f"居住证每年签注一次 [[知识库:{PERMIT_TITLE}:第五条]]" in result["answer"]


def test_verify_without_passages_supports_nothing(http, key):
    result = http.post("/api/v1/verify", json={"answer": "居住证每年签注一次。", "passages": []}, headers=key).json()
    assert [claim["verdict"] for claim in result["claims"]] == ["unsupported"]


def test_verify_asks_the_judge(http, key, model, settings):
    settings.JUDGE_MODEL = "judge"
    model.will_say('{"verdict": "unsupported"}', model="judge")
    request = {
        "answer": "公安机关会在受理之日起15天内发放居住证。",
        "passages": [{"document": "办法", "text": PERMIT["第四条"]}],
    }
    assert http.post("/api/v1/verify", json=request, headers=key).json()["claims"][0]["verdict"] == "unsupported"
