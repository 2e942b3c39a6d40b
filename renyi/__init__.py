"""Does a language have more or fewer homophones than its sound patterns predict?"""

from renyi.api import (
    check_model,
    entropy,
    estimate,
    estimate_entropy,
    inspect,
    load,
    neighbours,
    null,
    replicate,
    run,
    sample,
    score,
    share,
    study_vocabulary,
    train,
    words,
    write_report,
)
from renyi.errors import RenyiError
from renyi.lexicon.settings import Reading
from renyi.runtime.settings import Execution, Sharing
from renyi.study.settings import (
    EntropySettings,
    NullSettings,
    ReplicateSettings,
    SampleSettings,
    StudySettings,
    TrainSettings,
    WordsSettings,
)
from renyi.version import VERSION as __version__
from renyi.vocab.settings import NeighbourSettings, VocabSettings

__all__ = [
    "EntropySettings",
    "Execution",
    "NeighbourSettings",
    "NullSettings",
    "Reading",
    "RenyiError",
    "ReplicateSettings",
    "SampleSettings",
    "Sharing",
    "StudySettings",
    "TrainSettings",
    "VocabSettings",
    "WordsSettings",
    "__version__",
    "check_model",
    "entropy",
    "estimate",
    "estimate_entropy",
    "inspect",
    "load",
    "neighbours",
    "null",
    "replicate",
    "run",
    "sample",
    "score",
    "share",
    "study_vocabulary",
    "train",
    "words",
    "write_report",
]
