from django.db import models


class Milestone(models.Model):
    """A set-up step that happens once per database, even if staff later delete what it made."""

    name = models.CharField(max_length=50, primary_key=True)

    def __str__(self) -> str:
        return self.name
