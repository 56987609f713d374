from chat.admin import approved, apps, keys, people, prompts, records, url_imports, worklist  # noqa: F401
