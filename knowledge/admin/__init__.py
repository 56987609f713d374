from knowledge.admin import search  # noqa: F401
