"""From ranked articles to what chat is given: passages, rows of a table, or a question to ask back."""
