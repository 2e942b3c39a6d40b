"""Puts a class of models through every law, from its fit to its words."""

import torch

from renyi.errors import RenyiError
from renyi.lexicon.entries import Lexicon
from renyi.measure.tree.words import sample_words
from renyi.models.family import Method
from renyi.models.file import ModelFile
from renyi.models.laws import LAWS, broken_law, check_laws
from renyi.models.settings import FitSettings
from renyi.models.splits import split_lexicon
from renyi.runtime.worker import one_thread
from renyi.streams import Stream
from renyi.study.lexicons import subsample

_ENTRIES, _DRAWS = 500, 64
_SAME_FIT, _WORDS_END = "a seed gives one fit", "every word ends"


def check_family(given: str | type, lexicon: Lexicon) -> list[str]:
    """The model is built from its file's bytes, as a worker builds it."""
    splits = split_lexicon(subsample(lexicon, min(_ENTRIES, len(lexicon))), seed=0, distinct_forms=False)
    method, cpu = Method.choose(given, FitSettings(), splits), torch.device("cpu")
    name = method.family.name
    with one_thread():
        data = method.fit(splits, 0, cpu).to_bytes()
        if method.fit(splits, 0, cpu).to_bytes() != data:
            raise broken_law(name, _SAME_FIT, "two fits differ. Draw every random number from `training.seed`")
        model = method.family.model_class(ModelFile.from_bytes(data, name), cpu)
        check_laws(model, name)
        try:
            sample_words(model, _DRAWS, Stream.LAWS.rng(0), batch_size=_DRAWS)
        except RenyiError as error:
            raise broken_law(name, _WORDS_END, str(error).partition(".")[0].lower()) from error
    return [_SAME_FIT, *LAWS, _WORDS_END]
