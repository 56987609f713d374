import pytest

from tests.support.library import make_app, make_key, read_events


@pytest.fixture
def app(site):
    return make_app()


@pytest.fixture
def key(app):
    return make_key(app)


@pytest.fixture
def ask(http, app, key):
    def ask(message, **options):
        response = http.post(f"/api/v1/apps/{app.slug}/chat/llm", json={"message": message, **options}, headers=key)
        assert response.status_code == 200, response.text
        return list(read_events(response)) if options.get("stream") else response.json()

    return ask
