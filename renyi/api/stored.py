"""What can be done with a finished study."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING

from renyi.errors import RenyiError
from renyi.runtime.s3 import Bucket
from renyi.runtime.settings import Sharing
from renyi.runtime.store import Address, find_store, is_remote

if TYPE_CHECKING:
    from renyi.report.results import Results
    from renyi.runtime.runs import Run
    from renyi.runtime.sharing import Share
    from renyi.vocab.results import VocabResults


def load(folder: Address) -> Results | VocabResults:
    """The latest finished study in a folder or on S3."""
    return _open(folder)[1]


def write_report(folder: Address) -> str:
    """Writes the report, figures and tables again from the stored results. Returns the report's address."""
    stored, results = _open(folder)
    stored.add(results.report(words=True))
    return f"{stored.store.address}/report.html"


def share(folder: Address, *, settings: Sharing = Sharing()) -> Share:
    """Expiring links to a study's results. Whatever would reveal words is left out, unless `settings` ask for it."""
    from renyi.runtime.runs import MANIFEST
    from renyi.runtime.sharing import share_files
    from renyi.runtime.store import side_by_side

    if not is_remote(destination := settings.to or folder):
        raise RenyiError(f"Links lead to S3, and {destination} is not there. Add --to s3://BUCKET/FOLDER.")
    bucket, (stored, results) = Bucket(str(destination)), _open(folder)
    names = [*stored.manifest["files"], MANIFEST]
    kept = [name for name in names if settings.with_words or name in (*results.WITHOUT_WORDS, MANIFEST)]
    files = results.report(words=settings.with_words) | dict(zip(kept, side_by_side(stored.read, kept), strict=True))
    left_out = ["".join(name.partition("/")[:2]) for name in names if name not in kept]  # a folder stands for its files
    left_out += [] if settings.with_words else ["the words in report.html"]
    return share_files(bucket, files, list(dict.fromkeys(left_out)), timedelta(hours=settings.hours))


def _open(folder: Address) -> tuple[Run, Results | VocabResults]:
    from renyi.report.results import Results
    from renyi.runtime.runs import Run

    stored = Run.latest(find_store(folder))
    if stored.manifest["study"] == Results.STUDY:
        return stored, Results.read(stored)
    from renyi.vocab.results import VocabResults

    return stored, VocabResults.read(stored)
