"""Questions about service items: the cases, their scoring, and the fitting of the finder."""
