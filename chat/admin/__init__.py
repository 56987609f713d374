from chat.admin import approved, apps, keys, people, prompts, records, web, worklist  # noqa: F401
