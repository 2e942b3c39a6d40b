"""A model's stored vectors: their table, word2vec's text format, and a word's neighbours."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from renyi.errors import RenyiError
from renyi.vocab.geometry import NEIGHBOURS, nearest

_WORDS_AT_ONCE = 2_000


def vectors_name(architecture: str, size: int) -> str:
    return f"vectors/{architecture}-{size}"


@dataclass(frozen=True)
class Vectors:
    words: pd.DataFrame
    """`word`, `count`, and the probability that it was `learned`."""
    values: np.ndarray

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        return cls(table.drop(columns="vector"), np.stack(table.vector).astype(np.float32))

    def table(self) -> pd.DataFrame:
        return self.words.assign(vector=list(self.values.astype(np.float16)))

    def word2vec(self) -> bytes:
        count, dimensions = self.values.shape
        parts = [f"{count} {dimensions}\n".encode()]
        for start in range(0, count, _WORDS_AT_ONCE):
            some = slice(start, start + _WORDS_AT_ONCE)
            numbers = pa.array(self.values[some].round(4).ravel()).cast(pa.string())
            texts = pc.binary_join(pa.ListArray.from_arrays(np.arange(0, len(numbers) + 1, dimensions), numbers), " ")
            parts.append("".join(map("{} {}\n".format, self.words.word[some], texts.to_pylist())).encode())
        return b"".join(parts)

    def neighbours(self, word: int, count: int = NEIGHBOURS, *, learned: bool = False) -> pd.DataFrame:
        if learned and self.words.learned.isna().all():
            raise RenyiError("--learned needs a study with at least two seeds. Run it again with another --seed.")
        allowed = np.flatnonzero((self.words.learned > 0.5) | (not learned) | (self.words.index == word))
        [cosines], [found] = nearest(self.values[allowed], np.flatnonzero(allowed == word), count)
        return self.words.iloc[allowed[found]].assign(cosine=cosines).reset_index(drop=True)
