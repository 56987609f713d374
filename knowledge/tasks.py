"""The job worker finds this package's jobs through this module."""

import knowledge.search.tasks  # noqa: F401
