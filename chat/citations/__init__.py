"""Sentence-by-sentence checking of a model's answer. Plain Python: no Django, database or network."""
