"""Where every random number comes from."""

from enum import IntEnum, auto

import numpy as np


class Stream(IntEnum):
    """One for each use of a seed. Add new ones at the end, since a stream's number fixes its draws."""

    SPLIT = auto()
    SUBSAMPLE = auto()
    TORCH = auto()
    BATCHES = auto()
    DROPOUT = auto()
    ROUNDING = auto()
    SAMPLE = auto()
    SHANNON = auto()
    SPECTRUM = auto()
    NULL_PARTS = auto()
    NULL_WORDS = auto()
    GAP = auto()
    REFIT_WORDS = auto()
    REFIT_TRAINING = auto()
    FOLDS = auto()
    FOLD_TRAINING = auto()
    QUESTIONS = auto()
    LAWS = auto()
    TEXT_SPLIT = auto()
    TIED_WORDS = auto()
    CLASSIFIER = auto()
    JUDGED_WORDS = auto()
    CALIBRATION = auto()

    def rng(self, seed: int, *place: int) -> np.random.Generator:
        """`place` tells one shard, fold or block from another.

        numpy would take (1, 0) for (1,), and 2³² for (0, 1). So the count goes in too, and each number has 64 bits.
        """
        return np.random.default_rng(np.array([self, len(place), seed, *place], "<u8").view("<u4"))

    def seed(self, seed: int, *place: int) -> int:
        """For torch, or for work that has streams of its own, such as a further fit."""
        return int(self.rng(seed, *place).integers(2**63))
