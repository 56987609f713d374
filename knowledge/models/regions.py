"""The tree of places that items, documents and FAQ entries may belong to."""

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q


class Region(models.Model):
    UNLISTED = -1  # the id of a stand-in for a district that the tree lacks, which is never saved

    class Level(models.TextChoices):
        PROVINCE = "省", "省"
        CITY = "市", "市"
        DISTRICT = "区县", "区县"
        STREET = "街道", "街道"

    name = models.CharField("名称", max_length=50)
    level = models.CharField("层级", max_length=2, choices=Level)
    parent = models.ForeignKey(
        "self", models.PROTECT, verbose_name="上级区划", related_name="children", null=True, blank=True
    )
    everyday = models.TextField("日常叫法", blank=True, help_text="群众对这个地方的其他叫法，每行一种，例如：羊城。")
    # As files have spelt it, so that the next import finds it after staff have moved or renamed it.
    paths = models.JSONField(default=list, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "区划"
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["parent", "name"], name="one_name_per_parent", violation_error_message="已有同名的区划。"
            ),
            models.UniqueConstraint(
                fields=["name"],
                condition=Q(parent=None),
                name="one_name_at_the_top",
                violation_error_message="已有同名的区划。",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.parent and self in self.parent.lineage():
            raise ValidationError({"parent": "不能把一个区划放在它自己或它的下级之下。"})

    def lineage(self) -> list["Region"]:
        """Itself first, then upwards."""
        line = [self]
        while (parent := line[-1].parent) and parent not in line:
            line.append(parent)
        return line

    @property
    def full_name(self) -> str:
        return "".join(region.name for region in reversed(self.lineage()))
