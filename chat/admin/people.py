"""Departments and accounts, which only superusers arrange; and the site's name."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from procrastinate.contrib.django.admin import ProcrastinateJobAdmin
from procrastinate.contrib.django.models import ProcrastinateJob

from knowledge.admin.scoping import DepartmentScoped, staff
from knowledge.models import Department

admin.site.site_header = admin.site.site_title = "GovQA 管理后台"
admin.site.index_title = "工作台"
admin.site.unregister([User, ProcrastinateJob])


class ChangedBySuperusers(admin.ModelAdmin[Any]):
    """Whoever may change a membership or an account can give themselves any department."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return staff(request).is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return staff(request).is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return staff(request).is_superuser


@admin.register(Department)
class DepartmentAdmin(DepartmentScoped, ChangedBySuperusers):
    list_display = ["name", "member_names"]
    search_fields = ["name"]
    filter_horizontal = ["members"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Department]:
        return super().get_queryset(request).prefetch_related("members")

    @admin.display(description="成员")
    def member_names(self, department: Department) -> str:
        return "、".join(member.get_username() for member in department.members.all())


class WithDepartments(forms.ModelForm[User]):
    departments = forms.ModelMultipleChoiceField(
        Department.objects.all(),
        label="所属部门",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="只能看到和管理这些部门的知识库、应用和问答记录。",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["departments"] = list(self.instance.departments.all())


class AccountForm(WithDepartments, UserChangeForm[User]):
    pass


class NewAccountForm(WithDepartments, AdminUserCreationForm):
    pass


@admin.register(User)
class AccountAdmin(ChangedBySuperusers, UserAdmin[User]):
    form, add_form = AccountForm, NewAccountForm
    list_display = ["username", "first_name", "roles", "department_names", "is_active", "is_superuser"]
    list_filter = ["groups", "departments", "is_active"]
    filter_horizontal = ["user_permissions"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "email", "is_active"]}),
        ("角色和部门", {"fields": ["groups", "departments", "is_staff", "is_superuser"]}),
        ("单独授予的权限", {"fields": ["user_permissions"], "classes": ["collapse"]}),
    ]
    add_fieldsets = [
        (None, {"fields": ["username", "password1", "password2", "first_name"]}),
        ("角色和部门", {"fields": ["groups", "departments", "is_staff"]}),
    ]

    def has_view_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return staff(request).is_superuser

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups", "departments")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"is_staff": True}

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            roles = "编辑写草稿；发布员还可以改变群众看到的内容；审计员只能查看。"
            return db_field.formfield(label="角色", widget=forms.CheckboxSelectMultiple, help_text=roles)
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        form.instance.departments.set(form.cleaned_data["departments"])

    @admin.display(description="角色")
    def roles(self, user: User) -> str:
        return "、".join(group.name for group in user.groups.all())

    @admin.display(description="所属部门")
    def department_names(self, user: User) -> str:
        return "、".join(department.name for department in user.departments.all())


@admin.register(ProcrastinateJob)
class JobAdmin(ProcrastinateJobAdmin):
    """Jobs belong to no department. Superusers reach them from the home page, not the menu."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return staff(request).is_superuser and "/procrastinate/" in request.path

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return staff(request).is_superuser
