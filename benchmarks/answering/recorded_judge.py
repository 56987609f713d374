"""A judge whose requests are written to a file, and whose replies are read from another."""

import hashlib
import json
from pathlib import Path


class RecordedJudge:
    """Both files are JSON lines: {"id", "system", "user"} and {"id", "reply"}. Neither holds a label."""

    def __init__(self, replies: Path | None) -> None:
        lines = replies.read_text(encoding="utf-8").splitlines() if replies else []
        self._replies = {row["id"]: row["reply"] for row in map(json.loads, filter(str.strip, lines))}
        self._requests: dict[str, dict[str, str]] = {}

    async def __call__(self, system: str, user: str) -> str | None:
        name = hashlib.sha256(user.encode()).hexdigest()[:12]
        self._requests[name] = {"id": name, "system": system, "user": user}
        reply = self._replies.get(name)
        return reply if reply is None or isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)

    def write_requests(self, path: Path) -> None:
        """In the order of their ids, so that a reply's twin does not stand next to it."""
        lines = (json.dumps(self._requests[name], ensure_ascii=False) + "\n" for name in sorted(self._requests))
        path.write_text("".join(lines), encoding="utf-8")
