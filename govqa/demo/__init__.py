"""Sample documents and apps for the imaginary city 示例市."""

import tomllib
from pathlib import Path

from django.db import transaction

from chat.models import App, Prompt
from govqa.models import Milestone
from knowledge.importing import import_file
from knowledge.models import KnowledgeBase

FOLDER = Path(__file__).parent


def demo_is_wanted() -> bool:
    return not Milestone.objects.filter(name="demo").exists() and not App.objects.filter(slug="demo").exists()


def install_demo() -> None:
    """Safe to run again after an interruption: files that are already in are `unchanged`."""
    samples = tomllib.loads((FOLDER / "apps.toml").read_text(encoding="utf-8"))
    bases = {slug: import_folder(slug, **sample.pop("knowledge")) for slug, sample in samples.items()}
    with transaction.atomic():
        if not Milestone.objects.get_or_create(name="demo")[1]:
            return
        prompt = Prompt.default(Prompt.Kind.ANSWER)
        apps = [App.objects.get_or_create(slug=slug, defaults={**samples[slug], "prompt": prompt})[0] for slug in bases]
        for app in apps:
            app.knowledge_bases.add(bases[app.slug])
            app.recommended_apps.add(*(other for other in apps if other != app))


def import_folder(slug: str, name: str, folder: str) -> KnowledgeBase:
    base, _ = KnowledgeBase.objects.get_or_create(slug=slug, defaults={"name": name})
    for path in sorted((FOLDER / folder).iterdir()):
        result = import_file(base, path.read_bytes(), path.name)
        if result.error:
            raise RuntimeError(f"{path.name}: {result.error}")
    return base
