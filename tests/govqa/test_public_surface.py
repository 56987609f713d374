"""What a release offered to programs is still there. It is listed in released/surface.toml."""

import dataclasses
import hashlib
import inspect
import re
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
from django.core.management import get_commands, load_command_class
from django.db.models import Model
from django.urls import get_resolver
from procrastinate.contrib.django import app

from chat.answering.draft import Delta, Draft
from chat.doors.api import api
from chat.exchange import Exchange

ROOT = Path(__file__).parents[2]
RELEASED = tomllib.loads((Path(__file__).parent / "released" / "surface.toml").read_text())
PYTHON = {f"{module}:{name}": shape for module, names in RELEASED["python"].items() for name, shape in names.items()}


def broken_calls(released, function):
    """How a call written for the released parameters, such as "(a, b=..., *, c)", could now go wrong."""
    before, now = (inspect.signature(each).parameters for each in [eval(f"lambda {released[1:-1]}: 0"), function])
    problems = []
    for position, (name, old) in enumerate(before.items()):
        new = now.get(name)
        if new is None or new.kind not in {old.kind, old.POSITIONAL_OR_KEYWORD}:
            problems.append(f"{name} is not accepted")
        elif old.kind is old.POSITIONAL_OR_KEYWORD and list(now).index(name) != position:
            problems.append(f"{name} has moved")
    required = {name for name, each in now.items() if is_required(each)}
    return problems + [f"{name} is required" for name in required if not (name in before and is_required(before[name]))]


def is_required(parameter):
    variadic = parameter.kind in {parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD}
    return parameter.default is parameter.empty and not variadic


@pytest.mark.parametrize(
    ("function", "problems"),
    [
        (lambda a, b=0, new=0, *, c, newer=0: 0, []),
        (lambda a, new=0, b=0, *, c: 0, ["b has moved"]),
        (lambda a, *, b=0, c: 0, ["b is not accepted"]),
        (lambda a, b, *, c: 0, ["b is required"]),
        (lambda a, b=0, *, d: 0, ["c is not accepted", "d is required"]),
    ],
)
def test_the_comparison_allows_only_new_optional_parameters(function, problems):
    assert broken_calls("(a, b=..., *, c)", function) == problems


@pytest.mark.parametrize("path", PYTHON)
def test_a_name_keeps_its_path_and_parameters(path):
    found, shape = resolve_name(path), PYTHON[path]
    if isinstance(shape, list):
        assert {value.upper(): value for value in shape}.items() <= found.__members__.items()
    elif shape == "exception":
        assert issubclass(found, Exception)
    else:
        kind, bracket, parameters = shape.partition("(")
        assert inspect.iscoroutinefunction(found) == (kind == "async ")
        assert inspect.isasyncgenfunction(found) == (kind == "async generator ")
        assert broken_calls(bracket + parameters, found) == []


@pytest.mark.parametrize("result", [Exchange, Draft, Delta])
def test_a_result_keeps_its_fields(result):
    released = RELEASED["fields"][result.__name__]
    assert [each.name for each in dataclasses.fields(result)][: len(released)] == released
    assert all(hasattr(result, name) for name in RELEASED["properties"].get(result.__name__, []))


def test_the_models_keep_their_paths():
    for package, names in RELEASED["models"].items():
        assert all(issubclass(resolve_name(f"{package}:{name}"), Model) for name in names)


def test_the_docs_list_the_python_surface():
    lines = (ROOT / "docs" / "development.md").read_text().splitlines()
    rows = {line.split("`")[1]: line for line in lines if line.startswith("| `")}
    for module, names in (RELEASED["python"] | RELEASED["models"]).items():
        assert [name for name in names if f"`{name}`" not in rows[module]] == []


@pytest.mark.parametrize("name", RELEASED["jobs"])
def test_the_worker_finds_a_job_by_its_name(name):
    app.perform_import_paths()
    assert broken_calls(RELEASED["jobs"][name], app.tasks[name].func) == []


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_command_keeps_its_arguments(name):
    actions = load_command_class(get_commands()[name], name).create_parser("govqa", name)._actions
    released = set(RELEASED["commands"][name])
    assert released <= {each for action in actions for each in action.option_strings or [action.dest]}
    assert all(released & {action.dest, *action.option_strings} for action in actions if action.required)


@pytest.mark.parametrize("path", RELEASED["migrations"])
def test_a_released_migration_is_not_edited(path):
    assert hashlib.sha256((ROOT / path).read_bytes()).hexdigest().startswith(RELEASED["migrations"][path])


def test_the_variables_are_still_read():
    source = (ROOT / "govqa" / "settings.py").read_text()
    assert [name for name in RELEASED["site"]["variables"] if f'"{name}"' not in source] == []


def routes(patterns, prefix="/"):
    """Listed, because the catch-all routes would resolve any address."""
    for each in patterns:
        route = prefix + re.sub("<[^>]+>", "*", str(each.pattern))
        yield from routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]


def test_the_routes_are_still_served():
    assert set(RELEASED["site"]["routes"]) <= set(routes(get_resolver().url_patterns))


def test_the_operations_keep_their_ids():
    paths = api.get_openapi_schema()["paths"]
    ids = {f"{method} {path}": each["operationId"] for path in paths for method, each in paths[path].items()}
    assert RELEASED["operations"].items() <= ids.items()
