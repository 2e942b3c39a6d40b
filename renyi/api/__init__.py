"""The public functions, one for each command.

Each imports what it needs, because torch and pandas take seconds to load and `inspect` needs neither.
"""

from renyi.api.models import check_model, entropy, estimate_entropy, null, sample, score, train, words
from renyi.api.stored import load, share, write_report
from renyi.api.studies import estimate, inspect, replicate, run
from renyi.api.vocabulary import neighbours, study_vocabulary

__all__ = [
    "check_model", "entropy", "estimate", "estimate_entropy", "inspect", "load", "neighbours", "null", "replicate",
    "run", "sample", "score", "share", "study_vocabulary", "train", "words", "write_report",
]  # fmt: skip
