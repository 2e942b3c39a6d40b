"""Builders of the built-in lexicons."""
