"""Phonotactic models: one protocol, its implementations, their training and their files."""
