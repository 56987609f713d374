"""The stages of an answer. `chat/pipeline.py` calls them in order."""
