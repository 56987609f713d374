from types import SimpleNamespace

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from chat.models import ApiKey, App
from chat.staff.roles import AUDITOR, EDITOR, PUBLISHER, ensure_roles
from knowledge.models import Department, KnowledgeBase
from tests.support.library import make_app, make_document, make_key


def signed_in(name, role=None, department=None):
    user = User.objects.create_user(name, password="secret", is_staff=True, is_superuser=role is None)
    if role:
        user.groups.add(Group.objects.get(name=role))
        user.departments.add(department)
    client = Client()
    client.force_login(user)
    client.user = user
    return client


@pytest.fixture
def office(transactional_db, http):
    """One department with an app and its staff, and a second department."""
    ensure_roles()
    police, housing = (Department.objects.create(name=name) for name in ["公安局", "住建局"])
    document = make_document()
    KnowledgeBase.objects.update(department=police, name="居住证")
    app = make_app(document, department=police)
    headers = make_key(app, department=police)

    def ask(question):
        response = http.post("/api/v1/apps/permits/chat/llm", json={"message": question}, headers=headers)
        assert response.status_code == 200
        return App.objects.get(pk=app.pk).conversations.latest("created_at").messages.get()

    return SimpleNamespace(
        police=police,
        housing=housing,
        document=document,
        base=KnowledgeBase.objects.get(),
        app=app,
        key=ApiKey.objects.get(),
        ask=ask,
        editor=signed_in("editor", EDITOR, police),
        publisher=signed_in("publisher", PUBLISHER, police),
        auditor=signed_in("auditor", AUDITOR, police),
        outsider=signed_in("outsider", EDITOR, housing),
        root=signed_in("root"),
    )
