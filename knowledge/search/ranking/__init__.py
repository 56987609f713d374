"""Putting articles in order, and deciding whether any is relevant."""
