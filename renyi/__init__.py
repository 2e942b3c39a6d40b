"""Does a language have more or fewer homophones than its sound patterns predict?"""

from renyi.api import entropy, inspect, null, replicate, run, sample, score, train, words
from renyi.errors import RenyiError
from renyi.version import VERSION as __version__

__all__ = [
    "RenyiError",
    "__version__",
    "entropy",
    "inspect",
    "null",
    "replicate",
    "run",
    "sample",
    "score",
    "train",
    "words",
]
