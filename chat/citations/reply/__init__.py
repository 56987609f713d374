"""From the model's text to statements."""
