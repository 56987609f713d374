"""Only addresses that stand in the passages or recommendations may reach a citizen."""

import re

from chat.citations.pieces import Grounds

_PATH = r"[A-Za-z0-9\-._~:/?#@!$&+=%]*[A-Za-z0-9/=#]"
ADDRESS = re.compile(
    rf"(?:https?|ftp)://(?:{_PATH})?|(?<![A-Za-z0-9.@_-])(?:www\.{_PATH}"
    r"|[A-Za-z0-9._-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,5}"
    r"|(?:[A-Za-z0-9-]{1,63}\.){1,6}(?:com|cn|net|org|gov|edu|info|io|cc|top|xyz|vip|app|site|example)"
    rf"(?![A-Za-z0-9])(?:(?=[/:?]){_PATH})?)",
    re.IGNORECASE,
)
OMITTED = "（网址未经核实，已略去）"


def _key(address: str) -> str:
    return re.sub(r"^https?://", "", address, flags=re.IGNORECASE).rstrip("/")


class Links:
    def __init__(self, grounds: Grounds) -> None:
        addresses = [app.url for app in grounds.recommendations]
        for passage in grounds.passages:
            addresses += [passage.url, *ADDRESS.findall(passage.text)]
        self._known = {_key(address): address for address in addresses if address}
        self._hosts = {key.partition("/")[0] for key in self._known} - {""}

    def target(self, address: str) -> str:
        """The source's own spelling of the address, or "" if no source has it."""
        return self._known.get(_key(address), "")

    def without_invented(self, text: str) -> str:
        text = ADDRESS.sub(lambda found: found[0] if self._is_known(found[0]) else OMITTED, text)
        return re.sub(rf"[(（<]{OMITTED}[)）>]", "", text)

    def _is_known(self, address: str) -> bool:
        return _key(address) in self._known or _key(address) in self._hosts
