"""The steps of a study. Each plans its shards, makes its own decisions, and returns a `StepResult`."""
