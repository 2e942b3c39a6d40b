"""Settings, and the steps from a lexicon to a stored result."""
