"""Limits on input, far above any real lexicon."""

MAX_ROWS = 10_000_000
MAX_BYTES = 512 * 2**20
"""Of a file once decompressed, or of one line of a file that is streamed."""
MAX_STREAMED_BYTES = 200 * 2**30
MAX_WORD_PHONES = 1_000
MAX_INVENTORY = 5_000
