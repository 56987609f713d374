"""Weighing a reading against every name in a catalogue."""
