"""Workers, scheduling and storage. Nothing here knows any linguistics."""
