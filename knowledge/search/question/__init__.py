"""Reading a question: its telling words and their official equivalents."""
