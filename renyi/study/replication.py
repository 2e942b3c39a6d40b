"""The paper's Table 1, recomputed from the authors' checkpoints."""

import itertools
import math
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from renyi.errors import RenyiError
from renyi.lexicon.formats.celex import LANGUAGES, Language
from renyi.models.authors import read_scored_words
from renyi.models.forms import Forms
from renyi.models.splits import Splits
from renyi.runtime.crew import Crew
from renyi.runtime.plans import Plan, Task, each, together
from renyi.study.published import PUBLISHED, Published
from renyi.study.settings import EntropySettings, NullSettings, ReplicateSettings
from renyi.study.steps.entropy import measure_entropy
from renyi.study.steps.fit import cross_entropies
from renyi.study.steps.null import FixedModelTest, draw_null
from renyi.study.steps.result import Columns
from renyi.study.trained import TrainedModel


@dataclass(frozen=True)
class Checkpoint:
    language: Language
    published: Published
    model: TrainedModel
    splits: Splits


def find_checkpoints(folder: Path) -> list[Checkpoint]:
    checkpoints, paths = [], sorted(folder.resolve().rglob("model.tch"))
    for language, kind in itertools.product(LANGUAGES.values(), ("ngram", "lstm")):
        if path := next((path for path in paths if path.match(f"{language.code}/mono/pos_keep/{kind}/*")), None):
            model = TrainedModel.read(path, name=f"{language.name.title()} {kind}")
            words, phones = read_scored_words(path.with_name("losses.pckl")), model.file.phones
            splits = Splits(phones, **{name: Forms.encode(list(part), phones) for name, part in words.items()})
            checkpoints.append(Checkpoint(language, PUBLISHED[language.name, "mono", kind], model, splits))
    if not checkpoints:
        raise RenyiError(
            f"{folder} holds no checkpoint such as eng/mono/pos_keep/lstm/model.tch. "
            "Give a clone of github.com/rycolab/homophony-as-renyi-entropy."
        )
    return checkpoints


def replicate(checkpoints: list[Checkpoint], settings: ReplicateSettings, crew: Crew) -> Plan[pd.DataFrame]:
    return pd.DataFrame((yield from each(_replicate_row(checkpoint, settings, crew) for checkpoint in checkpoints)))


def _replicate_row(checkpoint: Checkpoint, settings: ReplicateSettings, crew: Crew) -> Plan[Columns]:
    language, model, seed = checkpoint.language, checkpoint.model, settings.seed
    yield from model.crown()
    bits = Task(cross_entropies(model, checkpoint.splits))
    entropy = Task(measure_entropy(model, EntropySettings(seed=seed, delta=settings.delta), crew))
    null = Task(draw_null(model, NullSettings(seed=seed, size=language.mono_entries, lexicons=settings.lexicons)))
    yield from together(bits, entropy, null)
    # CELEX is not among the released files, so its pairs come from the published R, to within 0.4%.
    pairs = round(math.comb(language.mono_entries, 2) * 2**-language.mono_sample_entropy)
    return {
        "lexicon": language.name.title(),
        "model": model.file.kind,
        "entries": language.mono_entries,
        **vars(bits.result),
        **entropy.result.columns(),
        **FixedModelTest(null.result, pairs, follows_paper=True).columns(),
        **checkpoint.published.columns(),
        "published_sample_entropy": language.mono_sample_entropy,
    }
