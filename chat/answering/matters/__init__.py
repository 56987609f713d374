"""Which matter a message is about, in which region, and the card or menu that follows. See docs/menus.md."""
