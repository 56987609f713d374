from prometheus_client.parser import text_string_to_metric_families

from tests.support.library import make_app, make_key


def log_in(http, password, username="clerk", **headers):
    http.cookies.clear()
    token = http.get("/admin/login/").cookies["csrftoken"]
    form = {"username": username, "password": password, "csrfmiddlewaretoken": token}
    return http.post("/admin/login/", data=form, headers=headers)


def test_guessing_is_throttled_whatever_the_headers_say(http, django_user_model):
    for name in ["clerk", "colleague"]:
        django_user_model.objects.create_user(name, password="right", is_staff=True)
    for attempt in range(5):
        assert log_in(http, "wrong", **{"X-Forwarded-For": f"127.0.1.{attempt}"}).status_code == 200
    refused = log_in(http, "right", username=" ｃlerk")
    assert (refused.status_code, "分钟后再试" in refused.text) == (429, True)
    assert int(refused.headers["Retry-After"]) > 0
    assert log_in(http, "right", username="colleague").status_code == 302


def test_successful_logins_are_not_counted(http, django_user_model):
    django_user_model.objects.create_user("clerk", password="right", is_staff=True)
    assert {log_in(http, "right").status_code for _ in range(7)} == {302}


def test_metrics_need_a_key_for_all_apps(http):
    app, key = make_app(), make_key()
    http.post("/api/v1/apps/permits/chat/llm", json={"message": "居住证多久签注一次？"}, headers=key)
    assert http.get("/metrics").status_code == 401
    assert http.get("/metrics", headers=make_key(app)).status_code == 403
    families = {each.name: each for each in text_string_to_metric_families(http.get("/metrics", headers=key).text)}
    assert {each.labels["status"] for each in families["govqa_recent_answers"].samples if each.value} == {"quoted"}
