"""The LSTM's two recipes: the paper's, and one that is sized to the lexicon."""

from dataclasses import dataclass, replace

import numpy as np

from renyi.models.forms import Forms
from renyi.models.settings import LstmSettings


@dataclass(frozen=True)
class LstmRecipe:
    layers: int
    hidden_size: int
    embedding_size: int
    embedding_sd: float
    dropout: float
    learning_rate: float
    weight_decay: float
    batch_size: int
    steps: int
    annealed: bool
    """Whether the rate rises quickly and then falls to zero at `steps`, or stays constant."""
    averaging: float
    """The decay of the weights' moving average, which is what is checked and kept. Zero keeps the weights."""
    check_every: int
    patience: int
    slack_bits: float
    """A check finds the dev set worse only if it is this far above its best."""

    def changed(self, settings: LstmSettings) -> "LstmRecipe":
        return replace(self, **settings.only(LstmSettings).model_dump(exclude_none=True))


PAPER_RECIPE = LstmRecipe(
    layers=2,
    hidden_size=256,
    embedding_size=64,
    embedding_sd=1,
    dropout=0.33,
    learning_rate=1e-3,
    weight_decay=0,
    batch_size=32,
    steps=1_000_000,
    annealed=False,
    averaging=0,
    check_every=20,
    patience=5,
    slack_bits=0,
)

# Chosen by held-out cross-entropy on English (docs/models.md), and interpolated in the log of the training set's size.
_TRAINING_SYMBOLS = (4_500, 13_000, 30_000, 64_000, 190_000, 600_000)
_HIDDEN_SIZE = (48, 64, 96, 128, 192, 256)
_DROPOUT = (0.45, 0.36, 0.33, 0.25, 0.15, 0.1)
_EPOCHS = (28, 20, 14, 13, 10, 8)
_BATCH_SIZE = (48, 64, 96, 96, 128, 256)
_LEARNING_RATE = (0.02, 0.02, 0.022, 0.018, 0.014, 0.012)
_MIN_STEPS = 200


def sized_recipe(train: Forms) -> LstmRecipe:
    """A fixed, annealed schedule makes the fit steady, so the dev set only guards against clear overfitting."""

    def at_this_size(values: tuple[float, ...]) -> float:
        return float(np.interp(np.log(len(train.symbols) + len(train)), np.log(_TRAINING_SYMBOLS), values))

    hidden_size, batch_size = (16 * round(at_this_size(values) / 16) for values in (_HIDDEN_SIZE, _BATCH_SIZE))
    steps = max(round(at_this_size(_EPOCHS) * len(train) / batch_size), _MIN_STEPS)
    return LstmRecipe(
        layers=1,
        hidden_size=hidden_size,
        embedding_size=min(hidden_size, 96),
        embedding_sd=0.3,
        dropout=round(at_this_size(_DROPOUT), 2),
        learning_rate=round(at_this_size(_LEARNING_RATE), 4),
        weight_decay=0.1,
        batch_size=batch_size,
        steps=steps,
        annealed=True,
        averaging=0.98,
        check_every=steps // 10,
        patience=3,
        slack_bits=0.3,
    )
