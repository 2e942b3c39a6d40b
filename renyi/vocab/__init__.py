"""The rare-words study: what a restricted vocabulary does to a classifier and its word vectors."""
