"""Neighbours, lengths and other statistics of a lexicon."""
