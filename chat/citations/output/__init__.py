"""From findings to the pieces that a citizen sees."""
