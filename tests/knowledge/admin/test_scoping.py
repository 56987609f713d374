from types import SimpleNamespace

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.checks import run_checks

from knowledge.admin import scoping
from knowledge.admin.scoping import DepartmentScoped, in_departments
from knowledge.models import Article, Department, Document, KnowledgeBase


def found():
    return [(error.id, error.obj) for error in run_checks(tags=["admin"]) if error.hint]


def test_a_model_with_no_path_is_hidden_from_all_but_superusers(db, monkeypatch):
    department = Department.objects.create(name="公安局")
    base = KnowledgeBase.objects.create(name="居住证", slug="permits", department=department)
    member = SimpleNamespace(user=department.members.create(username="member"))
    root = SimpleNamespace(user=User.objects.create(username="root", is_superuser=True))
    assert list(in_departments(KnowledgeBase.objects.all(), member)) == [base]
    monkeypatch.delattr(KnowledgeBase, "department_path")
    assert list(in_departments(KnowledgeBase.objects.all(), member)) == []
    assert list(in_departments(KnowledgeBase.objects.all(), root)) == [base]
    monkeypatch.setattr(scoping, "SHARED_BY_ALL", {"knowledge.KnowledgeBase"})
    assert list(in_departments(KnowledgeBase.objects.all(), member)) == [base]


def test_the_admin_passes_its_checks():
    assert run_checks(tags=["admin"]) == []


@pytest.mark.parametrize("registered", [True, False], ids=["registered", "only related"])
def test_a_model_with_no_path_fails_the_check(monkeypatch, registered):
    monkeypatch.delattr(Document, "department_path")
    if not registered:
        monkeypatch.delitem(admin.site._registry, Document)
    assert found() == [("knowledge.E001", Document)]


@pytest.mark.parametrize("path", ["department", "knowledge_base", "pk", "title", "title__department"])
def test_a_path_must_end_at_the_department(monkeypatch, path):
    monkeypatch.setattr(Document, "department_path", path)
    assert found() == [("knowledge.E002", Document)]


def test_an_admin_must_be_scoped(monkeypatch):
    monkeypatch.setitem(admin.site._registry, Document, admin.ModelAdmin(Document, admin.site))
    assert found() == [("knowledge.E003", admin.ModelAdmin)]


def test_an_inline_must_be_scoped(monkeypatch):
    class Open(admin.TabularInline):
        model = Article

    class Scoped(DepartmentScoped, admin.TabularInline):
        model = Article

    monkeypatch.setattr(admin.site._registry[Document], "inlines", [Open, Scoped])
    assert found() == [("knowledge.E003", Open)]
