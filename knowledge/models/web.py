"""Official addresses that documents come from."""

from django.db import models

from knowledge.models.documents import Document
from knowledge.models.library import KnowledgeBase


class WatchedPage(models.Model):
    class Interval(models.IntegerChoices):
        NEVER = 0, "不检查"
        DAILY = 1, "每天"
        WEEKLY = 7, "每周"
        MONTHLY = 30, "每月"

    knowledge_base = models.ForeignKey(
        KnowledgeBase, models.CASCADE, verbose_name="知识库", related_name="watched_pages"
    )
    url = models.URLField("网址", max_length=2000)
    every_days = models.PositiveSmallIntegerField(
        "定期检查更新", choices=Interval, default=Interval.WEEKLY, help_text="网页有变化时，会生成一份新版本的草稿。"
    )
    document = models.ForeignKey(
        Document, models.SET_NULL, verbose_name="最近导入的文档", related_name="+", null=True, editable=False
    )
    # Of the bytes and the words last seen, so that a draft which staff have deleted does not come back at every check.
    file_digest = models.CharField(max_length=64, editable=False, default="")
    fingerprint = models.CharField(max_length=64, editable=False)
    checked_at = models.DateTimeField("上次检查", null=True, editable=False)
    failed = models.BooleanField("上次检查失败", default=False, editable=False)
    outcome = models.TextField("检查结果", editable=False)

    department_path = "knowledge_base__department"

    class Meta:
        verbose_name = verbose_name_plural = "网址导入"
        default_permissions = ()  # Those for documents apply.
        constraints = [models.UniqueConstraint(fields=["knowledge_base", "url"], name="one_watch_per_address")]

    def __str__(self) -> str:
        return self.url
