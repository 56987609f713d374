from knowledge.admin.items import pages, regions  # noqa: F401
