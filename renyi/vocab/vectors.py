"""A model's stored vectors: their table, word2vec's text format, and a word's neighbours."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from renyi.errors import RenyiError
from renyi.vocab.geometry import NEIGHBOURS, nearest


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
        numbers = pa.array(self.values.round(4).ravel()).cast(pa.large_string())
        rows = pa.LargeListArray.from_arrays(np.arange(count + 1) * dimensions, numbers)
        texts = pc.binary_join(rows, pa.scalar(" ", pa.large_string())).to_pylist()
        return "".join([f"{count} {dimensions}\n", *map("{} {}\n".format, self.words.word, texts)]).encode()

    def neighbours(self, word: int, count: int = NEIGHBOURS, *, learned: bool = False) -> pd.DataFrame:
        if learned and self.words.learned.isna().all():
            raise RenyiError("--learned needs a study with at least two seeds. Run it again with another --seed.")
        allowed = np.flatnonzero((self.words.learned > 0.5) | (not learned) | (self.words.index == word))
        [cosines], [found] = nearest(self.values[allowed], np.flatnonzero(allowed == word), count)
        return self.words.iloc[allowed[found]].assign(cosine=cosines).reset_index(drop=True)
