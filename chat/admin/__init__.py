from chat.admin import web  # noqa: F401
