"""Who owns which knowledge."""

from django.conf import settings
from django.db import models


class Department(models.Model):
    name = models.CharField("名称", max_length=100, unique=True)
    members = models.ManyToManyField(
        settings.AUTH_USER_MODEL, verbose_name="成员", related_name="departments", blank=True
    )

    department_path = "pk"

    class Meta:
        verbose_name = verbose_name_plural = "部门"
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class KnowledgeBase(models.Model):
    name = models.CharField("名称", max_length=100)
    slug = models.SlugField("标识", unique=True, help_text="用于命令和接口，只能包含字母、数字、连字符和下划线。")
    department = models.ForeignKey(
        Department,
        models.PROTECT,
        verbose_name="所属部门",
        related_name="knowledge_bases",
        null=True,
        blank=True,
        help_text="不选部门时，只有超级管理员可以管理。",
    )

    department_path = "department"

    class Meta:
        verbose_name = verbose_name_plural = "知识库"
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
