from knowledge.admin import articles, documents, library, search, uploads  # noqa: F401
