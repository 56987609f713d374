"""Choosing a region, under its full name: two cities may each have a 鼓楼区."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.forms.models import ModelChoiceIterator
from django.http import HttpRequest

from knowledge.models import Region
from knowledge.regions import all_regions


class _InTreeOrder(ModelChoiceIterator):
    def __iter__(self) -> Iterator[Any]:
        yield "", self.field.empty_label
        yield from ((region.pk, region.full_name) for region in all_regions())


class RegionField(forms.ModelChoiceField[Region]):
    iterator = _InTreeOrder

    def __init__(self, label: str, empty_label: str = "不限区划", help_text: str = "") -> None:
        super().__init__(
            Region.objects.all(), required=False, label=label, empty_label=empty_label, help_text=help_text
        )


class RegionFilter(admin.SimpleListFilter):
    """For a list of items. It offers the regions of the items that this member of staff can see."""

    title = "区划"
    parameter_name = "region"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        used = set(model_admin.get_queryset(request).values_list("document__region", flat=True).order_by().distinct())
        named = [(str(region.pk), region.full_name) for region in all_regions() if region.pk in used]
        return named + [("none", "不限区划")] * bool(named and None in used)

    def has_output(self) -> bool:
        """Django would skip a filter with no choices, and a link to an empty region would list every item."""
        return bool(self.lookup_choices or self.value())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        if value not in dict(self.lookup_choices):
            return queryset.none() if value else queryset
        return queryset.filter(document__region=None if value == "none" else value)
