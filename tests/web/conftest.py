from tests.web.support import running_web, web  # noqa: F401
