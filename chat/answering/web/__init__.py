"""Answers from official web pages. docs/web-search.md describes them."""
