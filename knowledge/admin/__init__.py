from knowledge.admin import articles, checks, documents, items, library, search, uploads  # noqa: F401
