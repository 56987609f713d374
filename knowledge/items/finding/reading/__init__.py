"""Reading a message: the things that it mentions, in the words of a catalogue."""
