"""Service items. An item is a document whose articles are its fields; this is what it has besides."""

import secrets
from typing import Any

from django.db import models
from simple_history.models import HistoricalRecords

from knowledge.models.documents import Document
from knowledge.models.regions import Region


def new_stamp() -> int:
    return secrets.randbits(62)


class ServiceItemQuerySet(models.QuerySet["ServiceItem"]):
    def restamp(self) -> None:
        self.update(stamp=new_stamp())


class ServiceItem(models.Model):
    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="item")
    code = models.CharField("实施编码", max_length=100, db_index=True)
    agency = models.CharField("实施主体", max_length=300, blank=True)
    everyday = models.TextField("目录里的日常用语", blank=True)
    phrasings = models.TextField(
        "补充的日常用语", blank=True, help_text="群众对这件事的叫法，每行一种。重新导入目录时会保留。"
    )
    # Random, so that a sum over items changes with any of them, with their fields and with their vectors.
    stamp = models.BigIntegerField(default=new_stamp, editable=False)
    # The row of the last export, which tells what the next one changes from what staff have edited.
    exported = models.JSONField(default=dict, editable=False)
    # Withdrawn because an export lacked it, so it comes back with an export that has it.
    dropped = models.BooleanField(default=False, editable=False)
    history = HistoricalRecords(excluded_fields=["stamp", "exported", "dropped"])

    objects = ServiceItemQuerySet.as_manager()
    department_path = "document__knowledge_base__department"

    class Meta:
        verbose_name = verbose_name_plural = "服务事项"
        default_permissions = ()  # Those of documents apply.

    def __str__(self) -> str:
        return self.document.title

    @property
    def title(self) -> str:
        return self.document.title

    @property
    def region(self) -> Region | None:
        return self.document.region

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.stamp = new_stamp()
        if kwargs.get("update_fields"):
            kwargs["update_fields"] = [*kwargs["update_fields"], "stamp"]
        super().save(*args, **kwargs)
