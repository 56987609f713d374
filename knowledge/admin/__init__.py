from knowledge.admin import articles, checks, documents, library, search, uploads  # noqa: F401
