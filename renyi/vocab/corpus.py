"""A corpus as numbers, divided into training, validation and test texts."""

import itertools
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import safetensors.numpy
from scipy import sparse

from renyi.errors import RenyiError
from renyi.runtime.shard import Asset
from renyi.streams import Stream
from renyi.vocab.reading import Labelled
from renyi.vocab.tokens import tokenise

TRAIN, VALIDATION, TEST = range(3)
_MIN_PER_CLASS = 5
_MAX_CLASSES = 1000


@dataclass(frozen=True)
class Corpus:
    """Words are numbered from the most frequent. One that only the test texts have is `len(counts)`."""

    tokens: np.ndarray
    edges: np.ndarray
    """Text i is `tokens[edges[i]:edges[i + 1]]`."""
    labels: np.ndarray
    parts: np.ndarray
    counts: np.ndarray
    """In the training and validation texts."""
    spellings: np.ndarray
    """The words, as lines of UTF-8."""

    @classmethod
    def of(cls, train: Labelled, test: Labelled | None, *, tokenised: bool) -> Self:
        """A tenth of each class validates. With no `test`, a fifth is first set aside for that."""
        texts, labels = train.texts + (test.texts if test else []), _number_labels(train, test)
        parts = np.where(np.arange(len(texts)) < len(train.texts), TRAIN, TEST)
        for part, share in [(TEST, 0.2)] * (test is None) + [(VALIDATION, 0.1)]:
            for label in range(labels.max() + 1):
                own = Stream.TEXT_SPLIT.rng(part, label).permutation(
                    np.flatnonzero((parts == TRAIN) & (labels == label))
                )
                parts[own[: max(round(share * len(own)), 1)]] = part

        number_of: dict[str, int] = defaultdict(itertools.count().__next__)
        rows = [np.fromiter(map(number_of.__getitem__, row), np.int32) for row in tokenise(texts, tokenised=tokenised)]
        tokens, lengths, words = np.concatenate(rows), list(map(len, rows)), list(number_of)
        counts = np.bincount(tokens[np.repeat(parts != TEST, lengths)], minlength=len(words))
        if (seen := np.count_nonzero(counts)) < 3:
            raise RenyiError(f"{train.name} has only {seen} different words. Check --text-column.")
        # Ties fall in a fixed random order, since that of first use would follow the classes in a sorted file.
        by_spelling = np.array(sorted(np.flatnonzero(counts).tolist(), key=words.__getitem__))
        shuffled = Stream.TIED_WORDS.rng(0).permutation(by_spelling)
        order = shuffled[np.argsort(-counts[shuffled], kind="stable")]
        rank = np.full(len(words), seen, np.int32)
        rank[order] = np.arange(seen)
        spellings = np.frombuffer("\n".join(words[word] for word in order).encode(errors="replace"), np.uint8)
        return cls(rank[tokens], np.cumsum([0, *lengths]), labels, parts, counts[order], spellings)

    @classmethod
    def from_bytes(cls, data: bytes, _device: object) -> Self:
        return cls(**safetensors.numpy.load(data))

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save({name: getattr(self, name) for name in self.__dataclass_fields__})

    @cached_property
    def asset(self) -> Asset[Self]:
        return Asset(self.to_bytes(), type(self).from_bytes)

    @cached_property
    def words(self) -> list[str]:
        return self.spellings.tobytes().decode().split("\n")

    @cached_property
    def owners(self) -> np.ndarray:
        """Each token's text."""
        return np.repeat(np.arange(len(self.labels), dtype=np.int32), np.diff(self.edges))

    def texts_in(self, part: int) -> np.ndarray:
        return np.flatnonzero(self.parts == part)

    def restricted(self, size: int) -> np.ndarray:
        """The tokens, with every word outside the `size` most frequent as the number `size`."""
        return np.minimum(self.tokens, size)

    def bags(self, features: np.ndarray, width: int) -> sparse.csr_array:
        """[texts, width]: how often each text has each feature, given one for each token."""
        # Copies, since the next step sorts in place. Wide edges would widen the features too.
        layout = features.copy(), self.edges.astype(features.dtype)
        bags = sparse.csr_array((np.ones(len(features), np.float32), *layout), (len(self.labels), width))
        bags.sum_duplicates()
        return bags


def _number_labels(train: Labelled, test: Labelled | None) -> np.ndarray:
    classes, counts = np.unique(np.array(train.labels, object), return_counts=True)
    if len(classes) < 2:
        raise RenyiError(f"Every text of {train.name} has the label {classes[0]!r}. It needs two classes or more.")
    if len(classes) > _MAX_CLASSES:
        raise RenyiError(f"{train.name} has {len(classes):,} labels, and the limit is {_MAX_CLASSES:,} classes.")
    spelled: dict[str, str] = {}
    for label in classes:
        if (first := spelled.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)) != label:
            raise RenyiError(
                f"{train.name} has the labels {first!r} and {label!r}. Spell them alike, or clearly apart."
            )
    if counts.min() < _MIN_PER_CLASS:
        raise RenyiError(
            f"Only {counts.min()} text(s) of {train.name} have the label {classes[counts.argmin()]!r}, and a class "
            f"needs {_MIN_PER_CLASS}. Correct the label, or remove those texts."
        )
    number_of = {label: number for number, label in enumerate(classes)}
    if test and (unknown := set(test.labels) - number_of.keys()):
        raise RenyiError(f"{test.name} has the label {min(unknown)!r}, which {train.name} lacks. Make them agree.")
    return np.array([number_of[label] for label in train.labels + (test.labels if test else [])])
