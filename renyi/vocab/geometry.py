"""What the study measures in a table of vectors, whose rows run from the most frequent word."""

import numpy as np
import torch

NEIGHBOURS = 30
RARE_COUNT = 5
FREQUENT_WORDS = 2000
BOTTOM_SHARES = (0.2, 0.3, 0.5, 1.0)
_CELLS_AT_ONCE = 2**23


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-20)


def nearest(
    vectors: np.ndarray, words: np.ndarray, count: int = NEIGHBOURS, *, among: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """[words, count]: the cosines and the numbers of the nearest other words, of all or of the `among` first."""
    units, found = torch.from_numpy(unit_rows(vectors)), []
    others = units[:among]
    for some in torch.tensor(words, dtype=torch.int64).split(max(_CELLS_AT_ONCE // len(others), 1)):
        cosines, inside = units[some] @ others.T, (some < len(others)).nonzero()[:, 0]
        cosines[inside, some[inside]] = -2
        found.append(cosines.topk(min(count, len(others) - 1)))
    return torch.cat([each.values for each in found]).numpy(), torch.cat([each.indices for each in found]).numpy()


def frequent_words(counts: np.ndarray) -> int:
    """How many count as frequent: 2,000, unless that would take in rare ones."""
    return int(np.clip(np.count_nonzero(counts > 2 * RARE_COUNT), 2, FREQUENT_WORDS))


def rare_neighbour_share(vectors: np.ndarray, counts: np.ndarray) -> float:
    """Among the neighbours of the frequent words, those seen at most five times."""
    words = np.arange(min(frequent_words(counts), len(vectors)))
    return float((counts[nearest(vectors, words)[1]] <= RARE_COUNT).mean())


def spreads(vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The mean over dimensions of the standard deviation: of the frequent words, then of each of `BOTTOM_SHARES`."""
    groups = [
        vectors[: frequent_words(counts)],
        *(vectors[int((1 - share) * len(vectors)) :] for share in BOTTOM_SHARES),
    ]
    return np.array([group.std(axis=0, dtype=np.float64).mean() for group in groups])
