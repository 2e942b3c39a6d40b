"""Draws the study's lexicons in shards, from truths that are named as in docs/verdict.md."""

import math
import zlib
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from jobs.calibration import truths
from renyi.errors import RenyiError
from renyi.lexicon.built_in import BUILT_IN
from renyi.lexicon.entries import Lexicon, count_pairs
from renyi.lexicon.reading import read_lexicon
from renyi.models.family import Method
from renyi.models.protocol import Model
from renyi.models.settings import FitSettings
from renyi.models.splits import split_lexicon
from renyi.runtime.plans import Plan, compute
from renyi.runtime.shard import Arrays, Context, Shard
from renyi.streams import Stream
from renyi.study.steps.fit import train
from renyi.study.trained import TrainedModel

AUTHORS_LSTMS = ("eng", "deu", "nld")
LANGUAGES = {
    "english": "english-full",
    "german": "deu_latn_broad.tsv",
    "thai": "tha_thai_broad.tsv",
    "estonian": "estonian.tsv*",
    "french": "Lexique383.txt",
    "dutch": "nld_latn_broad.tsv",
    "swedish": "sv.txt",
    "turkish": "tur_latn_broad.tsv",
}
_MOST_FORMS = 40_000
_GAPS = 0.1
_DRAWS_FOR_TRUE_PAIRS = 60_000


@dataclass(frozen=True)
class Setting:
    truth: str
    entries: int
    refusal: float = 0
    reuse: float = 0


@dataclass(frozen=True)
class Source:
    """A truth, with its model if it has one. A rough one is named `language/lstm|gaps|N-gram/short|all`."""

    name: str
    model: TrainedModel | None = None

    @classmethod
    def find(cls, name: str, data: tuple[Path, ...]) -> Plan[Self]:
        if name in AUTHORS_LSTMS:
            return cls(name, TrainedModel.read(_look_for(f"{name}/mono/pos_keep/lstm/model.tch", data)))
        if "/" not in name:
            return cls(name)
        language, kind, _ = name.split("/")
        origin = LANGUAGES[language] if LANGUAGES[language] in BUILT_IN else _look_for(LANGUAGES[language], data)
        distinct = sorted(set(read_lexicon(origin).forms))  # so the truth has seen no homophone
        forms = tuple(distinct[at] for at in Stream.CALIBRATION.rng(0, 1).permutation(len(distinct))[:_MOST_FORMS])
        splits = split_lexicon(Lexicon(language, forms, forms, ""), seed=0, distinct_forms=True)
        if kind.endswith("-gram"):
            method = Method.choose("kneser-ney", FitSettings(ngram_order=int(kind[0])), splits)
        else:
            method = Method.choose("lstm", FitSettings(), splits)
        return cls(name, (yield from train(name, splits, method, 0)).model)

    def draw(self, setting: Setting, seed: int, index: int) -> Plan[Lexicon]:
        """Each entry has a headword of its own."""
        name = f"{self.name} {setting.entries} refusal={setting.refusal:g} reuse={setting.reuse:g} seed={seed} #{index}"
        forms = yield from self._draw(name, setting)
        return Lexicon(name, tuple(f"w{at}" for at in range(len(forms))), forms, "a draw", lines=range(len(forms)))

    def power_sum(self) -> Plan[float]:
        """The truth's S₂, from the pairs in one large draw."""
        forms = yield from self._draw(f"{self.name}, a large draw", Setting(self.name, _DRAWS_FOR_TRUE_PAIRS))
        return count_pairs(Counter(forms)) / math.comb(len(forms), 2)

    def _draw(self, name: str, setting: Setting) -> Plan[tuple[str, ...]]:
        shard = Shard(partial(_draw, setting=setting, seed=seed_of(name)), self.model.asset if self.model else None)
        [drawn] = yield from compute(f"{name}: drawing", [shard])
        return tuple(drawn["text"].tobytes().decode().split("\n"))


def seed_of(name: str) -> int:
    return zlib.crc32(name.encode())


def _look_for(pattern: str, data: tuple[Path, ...]) -> Path:
    if path := next((path for folder in data for path in sorted(folder.rglob(pattern))), None):
        return path
    raise RenyiError(f"No --data folder holds {pattern}. docs/verdict.md says where to get it.")


def _draw(context: Context[Model | None], setting: Setting, seed: int) -> Arrays:
    if context.asset is None:
        truth = truths.find_truth(setting.truth)
    else:
        gaps = _GAPS if "/gaps/" in setting.truth else 0
        truth = truths.from_model(context.asset, short=setting.truth.endswith("/short"), gaps=gaps)
    rng = Stream.CALIBRATION.rng(seed)
    forms = truths.plant(truth, setting.entries, rng, refusal=setting.refusal, reuse=setting.reuse)
    return {"text": np.frombuffer("\n".join(forms).encode(), np.uint8)}
