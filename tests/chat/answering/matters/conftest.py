import pytest

from tests.chat.catalogue import make_catalogue


@pytest.fixture
def app(site):
    return make_catalogue()


@pytest.fixture
def talk(ask):
    """Asks within one conversation."""
    held = {}

    def talk(message, **options):
        result = ask(message, **held, **options)
        held["conversation_id"] = result["conversation_id"]
        return result

    return talk
