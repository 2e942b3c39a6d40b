"""The builders of the built-in lexicons."""
