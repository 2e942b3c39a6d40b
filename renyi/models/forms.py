"""Forms as the symbols that models read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from renyi.errors import RenyiError


@dataclass(frozen=True)
class Forms:
    """Many forms laid end to end, so that one long word does not pad all the others."""

    symbols: np.ndarray
    lengths: np.ndarray

    @classmethod
    def encode(cls, forms: Sequence[str], phones: Sequence[str]) -> Self:
        symbol_of = {phone: symbol for symbol, phone in enumerate(phones, 1)}
        split = [form.split() for form in forms]
        try:
            symbols = np.fromiter(map(symbol_of.__getitem__, chain.from_iterable(split)), np.int64)
        except KeyError as error:
            phone = error.args[0]
            form = next(form for form in forms if phone in form.split())
            raise RenyiError(
                f"The model has no phone {phone!r} (in {form!r}). "
                f"Separate the phones with spaces, and use only these: {' '.join(phones)}"
            ) from error
        return cls(symbols, np.fromiter(map(len, split), np.int64))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(np.concatenate([part.symbols for part in parts]), np.concatenate([part.lengths for part in parts]))

    def decode(self, phones: Sequence[str]) -> list[str]:
        spelled = np.array(["", *phones], dtype=object)[self.symbols].tolist()
        spans = zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)
        return [" ".join(spelled[start:stop]) for start, stop in spans]

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[np.ndarray]:
        """Each form's symbols, without its end."""
        return (self.symbols[start : start + length] for start, length in zip(self.starts, self.lengths, strict=True))

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.lengths) - self.lengths

    def take(self, indices: np.ndarray) -> Self:
        lengths = self.lengths[indices]
        shifts = self.starts[indices] - (np.cumsum(lengths) - lengths)
        return type(self)(self.symbols[np.repeat(shifts, lengths) + np.arange(lengths.sum())], lengths)

    def padded(self, width: int) -> np.ndarray:
        """[forms, width]: each form, then `END` to fill the row."""
        rows = np.zeros((len(self), width), np.int64)
        rows[np.arange(width) < self.lengths[:, None]] = self.symbols
        return rows
