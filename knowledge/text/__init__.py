"""One reading of a numeral, a figure, a 第N条, a title and a sentence. Plain Python that everyone shares."""
