"""Where work runs, and how its results are shared."""

from typing import Literal

from pydantic import Field

from renyi.settings import Settings


class Execution(Settings):
    workers: int | None = Field(None, ge=0, le=4096)
    """Ray actors to use, or 0 to work in this process. By default `run` and `vocab` take one per GPU or core, and
    the other commands work in this process. In a Ray job, all take as many as the cluster can give."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where models compute. `auto` takes a GPU if there is one."""
    wait_minutes: float = Field(20, gt=0)
    """Stop if a cluster has had no node for a worker for this long."""


class Sharing(Settings):
    hours: float = Field(72, ge=1 / 3600, le=168)
    """How long the links last. S3 allows up to 168."""
    with_words: bool = False
    """Include what would reveal words: the entries, the audit, the per-form table and the models."""
    to: str | None = None
    """The s3:// folder that holds the shared copies, if not the results' own."""
