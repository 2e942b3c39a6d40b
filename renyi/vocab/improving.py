"""Better vectors for rare words, from the training texts alone: co-occurrence, then shared character n-grams."""

import itertools
from collections import defaultdict

import numpy as np
from scipy import sparse

from renyi.vocab.corpus import TEST, Corpus
from renyi.vocab.geometry import unit_rows

_WINDOW = 10
_WELL_ATTESTED = 20_000
"""Only this many words serve as contexts, and choose the dimensions."""
_THINNING = 1e-4
_CONTEXT_SMOOTHING = 0.75
_POWER = 1 / 3
_HALF_TRUSTED_COUNT = 5
_SPELLING_SHARE = 0.75
_GRAM_LENGTHS = (3, 4, 5)


def improved_vectors(corpus: Corpus, dimensions: int, rng: np.random.Generator) -> np.ndarray:
    """Unit rows of 3 × `dimensions`: two parts for a word's use, and one for its spelling.

    The rarer a word, the less its own contexts are trusted. Its use is then partly that of the words that share
    its n-grams, and more of its length goes to spelling, so that a guess is never as near to a word as a fact is.
    """
    trust = (corpus.counts / (corpus.counts + _HALF_TRUSTED_COUNT)).astype(np.float32)[:, None]
    own, grams = _factorise(positive_pmi(co_occurrences(corpus, rng)), 2 * dimensions, rng), _grams(corpus.words)
    borrowed = unit_rows(grams @ (grams.T @ (trust * own) / (grams.T @ trust)))
    use = unit_rows(trust * own + (1 - trust) * borrowed)
    spelling = unit_rows(grams @ rng.standard_normal((grams.shape[1], dimensions), np.float32))
    share = _SPELLING_SHARE * (1 - trust)
    return np.hstack([np.sqrt(1 - share) * use, np.sqrt(share) * spelling])


def co_occurrences(corpus: Corpus, rng: np.random.Generator) -> sparse.csr_array:
    """[words, contexts]. As in word2vec, very frequent words are thinned out, and nearer words count for more."""
    counts = corpus.counts
    keep = np.append(np.sqrt(_THINNING * max(counts.sum(), 1e6) / counts), 0)
    kept = (rng.random(len(corpus.tokens)) < keep[corpus.tokens]) & (corpus.parts[corpus.owners] != TEST)
    tokens, owners = corpus.tokens[kept], corpus.owners[kept]
    total = sparse.csr_array((len(counts), len(counts)), dtype=np.float32)
    for distance in range(1, _WINDOW + 1):
        together = owners[distance:] == owners[:-distance]
        pairs = tokens[distance:][together], tokens[:-distance][together]
        total += sparse.csr_array((np.full(len(pairs[0]), _WINDOW + 1 - distance, np.float32), pairs), total.shape)
    return (total + total.T)[:, :_WELL_ATTESTED]


def positive_pmi(together: sparse.csr_array) -> sparse.csr_array:
    words, contexts = together.sum(axis=1), together.sum(axis=0) ** _CONTEXT_SMOOTHING
    expected = np.repeat(words, np.diff(together.indptr)) * (contexts / max(contexts.sum(), 1))[together.indices]
    pmi = together.copy()
    pmi.data = np.log(together.data / expected).clip(min=0).astype(np.float32)
    pmi.eliminate_zeros()
    return pmi


def _factorise(matrix: sparse.csr_array, dimensions: int, rng: np.random.Generator) -> np.ndarray:
    """Centred unit rows of U·Σ^⅓, by a randomised singular value decomposition."""
    core, basis = matrix[:_WELL_ATTESTED], rng.standard_normal((matrix.shape[1], dimensions + 16), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(core.T @ (core @ basis)).Q
    projected = matrix @ basis
    _, strengths, rotation = np.linalg.svd(projected[:_WELL_ATTESTED], full_matrices=False)
    strengths, rotation = strengths[:dimensions].clip(min=1e-3 * strengths[0] + 1e-6), rotation[:dimensions]
    vectors = unit_rows(projected @ rotation.T * strengths ** (_POWER - 1))
    centred = unit_rows(vectors - vectors[:_WELL_ATTESTED].mean(axis=0))
    return np.pad(centred, [(0, 0), (0, dimensions - len(strengths))])


def _grams(words: list[str]) -> sparse.csr_array:
    """[words, n-grams]: how often each word has each, with its two ends marked."""
    number_of: dict[str, int] = defaultdict(itertools.count().__next__)
    rows = [
        [number_of[marked[at : at + length]] for length in _GRAM_LENGTHS for at in range(len(marked) - length + 1)]
        for marked in (f"<{word}>" for word in words)
    ]
    grams = np.fromiter(itertools.chain.from_iterable(rows), np.int32)
    return sparse.csr_array((np.ones(len(grams), np.float32), grams, np.cumsum([0, *map(len, rows)])))
