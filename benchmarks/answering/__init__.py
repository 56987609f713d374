"""Whole answers: a correct reply and its twin with one slip, as a citizen sees them after checking."""
