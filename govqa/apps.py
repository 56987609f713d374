from django.apps import AppConfig


class GovqaConfig(AppConfig):
    name = "govqa"

    def ready(self) -> None:
        from govqa import checks  # noqa: F401
