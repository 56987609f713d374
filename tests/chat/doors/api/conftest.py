from tests.knowledge.conftest import base, worker  # noqa: F401
