"""Answers as HTML. Nothing here queries the database."""

from chat.rendering.answers import render_answer, render_panels, render_pieces, render_sources

__all__ = ["render_answer", "render_panels", "render_pieces", "render_sources"]
