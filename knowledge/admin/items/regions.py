"""The tree of regions, which all departments share."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.postgres.fields import ArrayField
from django.db import transaction
from django.db.models import BigIntegerField, F, Func, Value
from django.db.models.functions import Cast
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from knowledge.admin.region_field import RegionField
from knowledge.models import Region
from knowledge.regions import all_regions, lock_regions


class RegionForm(forms.ModelForm[Region]):
    parent = RegionField("上级区划", "没有上级", "本区划没有的事项和文件，会沿着上级往上找。")

    class Meta:
        fields = ["name", "level", "parent", "everyday"]
        widgets = {"everyday": forms.Textarea({"rows": 3})}


@admin.register(Region)
class RegionAdmin(admin.ModelAdmin[Region]):
    form = RegionForm
    list_display = ["branch", "level", "called", "items"]
    list_filter = ["level"]
    search_fields = ["name", "everyday"]
    list_select_related = ["parent__parent__parent"]
    list_per_page = 300
    sortable_by = ()
    actions = None

    def get_ordering(self, request: HttpRequest) -> Any:
        tree = Value([region.pk for region in all_regions()], ArrayField(BigIntegerField()))
        return [
            Func(
                Cast(tree, ArrayField(BigIntegerField())),
                F("pk"),
                function="array_position",
                output_field=BigIntegerField(),
            ).asc()
        ]

    @admin.display(description="名称")
    def branch(self, region: Region) -> str:
        depth = len(region.lineage()) - 1
        return "\u3000" * 2 * (depth - 1) + "└ " * bool(depth) + region.name

    @admin.display(description="日常叫法")
    def called(self, region: Region) -> str:
        return "、".join(region.everyday.split())

    @admin.display(description="服务事项")
    def items(self, region: Region) -> str:
        return format_html(
            '<a href="{}?region={}">查看</a>', reverse("admin:knowledge_serviceitem_changelist"), region.pk
        )

    @transaction.atomic
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            lock_regions()
        return super().changeform_view(request, *args, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts, as the stock page would name other departments' documents."""
        relations: Any = Region._meta.related_objects
        users = [each.related_model.objects.filter(**{f"{each.field.name}__in": objs}) for each in relations]
        holding = [
            f"{rows.count()} 个{rows.model._meta.verbose_name}（请先移到别的区划）" for rows in users if rows.exists()
        ]
        return [region.full_name for region in objs], {}, set(), holding
