"""Tests of what the model works out for the asker: conclusions and sums."""
