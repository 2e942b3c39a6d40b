"""The classifiers' passes over texts, one text at a time.

Each pass returns how many texts it got right. With a `rate` above zero it also learns, by Adagrad with one running
sum of squared gradients for each row of weights.
"""

import numba
import numpy as np

_compile = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=True)

WIDTH = 3
_TINY = np.float32(1e-12)


@_compile
def _descend(
    row: np.ndarray, sums: np.ndarray, at: int, along: np.ndarray, size: np.floating, scale: float, rate: float
) -> None:
    """A step against the gradient `scale · along`, where `size` is the mean square of `along`."""
    sums[at] += scale * scale * size
    step = np.float32(rate * scale / np.sqrt(sums[at] + _TINY))
    for j in range(len(row)):
        row[j] -= step * along[j]


@_compile
def _mean_square(vector: np.ndarray) -> np.floating:
    total = np.float32(0)
    for j in range(len(vector)):
        total += vector[j] * vector[j]
    return total / np.float32(len(vector))


@_compile
def _classify(
    hidden: np.ndarray, label: int, head: np.ndarray, head_sums: np.ndarray, rate: float, gradient: np.ndarray
) -> bool:
    """Softmax regression on `hidden`, whose last unit is 1. If it learns, it fills `gradient` for `hidden`."""
    scores = np.zeros(len(head), np.float32)
    for k in range(len(head)):
        for j in range(len(hidden)):
            scores[k] += head[k, j] * hidden[j]
    right = scores.argmax() == label
    if rate > 0:
        errors = np.exp(scores - scores.max())
        errors /= errors.sum()
        errors[label] -= 1
        gradient[:] = 0
        size = _mean_square(hidden)
        for k in range(len(head)):
            for j in range(len(gradient)):
                gradient[j] += errors[k] * head[k, j]
            _descend(head[k], head_sums, k, hidden, size, errors[k], rate)
    return right


@_compile
def pool(
    texts: np.ndarray, labels: np.ndarray, inputs: tuple, weights: tuple, sums: tuple, rate: float, head_rate: float
) -> int:
    """A weighted sum of the vectors of a text's features. `inputs` is a sparse matrix of the weights, by rows."""
    (edges, features, shares), (vectors, head), (vector_sums, head_sums) = inputs, weights, sums
    dimensions, right = vectors.shape[1], 0
    hidden, gradient = np.ones(dimensions + 1, np.float32), np.empty(dimensions, np.float32)
    for text in texts:
        hidden[:dimensions] = 0
        for at in range(edges[text], edges[text + 1]):
            row, share = vectors[features[at]], shares[at]
            for j in range(dimensions):
                hidden[j] += share * row[j]
        right += _classify(hidden, labels[text], head, head_sums, head_rate, gradient)
        if rate > 0:
            size = _mean_square(gradient)
            for at in range(edges[text], edges[text + 1]):
                _descend(vectors[features[at]], vector_sums, features[at], gradient, size, shares[at], rate)
    return right


@_compile
def convolve(
    texts: np.ndarray, labels: np.ndarray, inputs: tuple, weights: tuple, sums: tuple, rate: float, head_rate: float
) -> int:
    """Filters over `WIDTH` words, each keeping its largest response. So only one window per filter has a gradient."""
    (edges, tokens), (vectors, head, filters), (vector_sums, head_sums, filter_sums) = inputs, weights, sums
    dimensions, count, right = vectors.shape[1], len(filters) // WIDTH, 0
    hidden, gradient = np.ones(count + 1, np.float32), np.empty(count, np.float32)
    best, slot_of = np.zeros(count, np.int32), np.zeros(len(vectors), np.int32)
    embedded = np.zeros((min(np.diff(edges).max(), len(vectors)) + 1, dimensions), np.float32)
    for text in texts:
        words = tokens[edges[text] : edges[text + 1]]
        # Each distinct word is multiplied once. Row 0 is the padding at both ends.
        slots, distinct = np.zeros(len(words) + 2 * (WIDTH - 1), np.int32), 1
        for at, word in enumerate(words):
            if not slot_of[word]:
                slot_of[word], source, target = distinct, vectors[word], embedded[distinct]
                for j in range(dimensions):
                    target[j] = source[j]
                distinct += 1
            slots[at + WIDTH - 1] = slot_of[word]
        slot_of[words] = 0
        responses = (embedded[:distinct] @ filters.T).reshape(-1, WIDTH, count)
        hidden[:count] = 0
        for start in range(len(words) + WIDTH - 1):
            first, second = responses[slots[start], 0], responses[slots[start + 1], 1]
            third = responses[slots[start + 2], 2]
            for j in range(count):
                response = first[j] + second[j] + third[j]
                best[j] = start if response > hidden[j] else best[j]
                hidden[j] = max(hidden[j], response)
        right += _classify(hidden, labels[text], head, head_sums, head_rate, gradient)
        for j in range(count if rate > 0 else 0):
            for offset in range(WIDTH):
                at, row = best[j] + offset, offset * count + j
                if hidden[j] > 0 and WIDTH - 1 <= at < len(words) + WIDTH - 1:
                    word, seen, tap = words[at - WIDTH + 1], embedded[slots[at]], filters[row]
                    _descend(vectors[word], vector_sums, word, tap, _mean_square(tap), gradient[j], rate)
                    _descend(tap, filter_sums, row, seen, _mean_square(seen), gradient[j], head_rate)
    return right
