"""The page's choice of region."""

from typing import Any

from chat.answering.matters.districts import whereabouts
from chat.masking import storable
from chat.models import App
from chat.models.memory import Memory
from knowledge.regions import regions_served


def picker_context(app: App, held: str, given: str) -> dict[str, Any]:
    """`held` is the conversation's region, and `given` the one in the page's address, which the widget puts there."""
    regions = regions_served(app.knowledge_base_ids())
    if not regions:
        return {}
    wanted = whereabouts(app, Memory(), storable(held or given)).given
    if wanted and wanted not in regions:
        regions.append(wanted)
    choices = [(region.full_name, "\u3000" * (len(region.lineage()) - 1) + region.name) for region in regions]
    chosen = wanted.full_name if wanted else ""
    return {"regions": choices, "region": chosen, "shown_region": chosen}
