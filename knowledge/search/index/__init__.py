"""The keyword and vector indexes: writing them, and looking things up."""
