"""Lexicons: their entries and phones, and the files that hold them."""
