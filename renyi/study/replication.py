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
from renyi.models.loading import read_model
from renyi.models.splits import Splits
from renyi.runtime.crew import Crew
from renyi.runtime.shard import Plan
from renyi.study.analysis import analyse
from renyi.study.published import PUBLISHED, Published
from renyi.study.settings import EntropySettings, NullSettings, ReplicateSettings
from renyi.study.subject import Subject


@dataclass(frozen=True)
class Checkpoint:
    language: Language
    published: Published
    subject: Subject
    splits: Splits


def find_checkpoints(folder: Path) -> list[Checkpoint]:
    checkpoints, paths = [], sorted(folder.resolve().rglob("model.tch"))
    for language, kind in itertools.product(LANGUAGES.values(), ("ngram", "lstm")):
        if path := next((path for path in paths if path.match(f"{language.code}/mono/pos_keep/{kind}/*")), None):
            file, published = read_model(path), PUBLISHED[language.name, "mono", kind]
            words = read_scored_words(path.with_name("losses.pckl")).values()
            splits = Splits(file.phones, *(Forms.encode(list(part), file.phones) for part in words))
            checkpoints.append(
                Checkpoint(language, published, Subject(f"{language.name.title()} {kind}", file), splits)
            )
    if not checkpoints:
        raise RenyiError(
            f"{folder} holds no checkpoint such as eng/mono/pos_keep/lstm/model.tch. "
            "Give a clone of github.com/rycolab/homophony-as-renyi-entropy."
        )
    return checkpoints


def replicate(checkpoints: list[Checkpoint], settings: ReplicateSettings, crew: Crew) -> Plan[pd.DataFrame]:
    return pd.DataFrame((yield [_replicate_row(checkpoint, settings, crew) for checkpoint in checkpoints]))


def _replicate_row(checkpoint: Checkpoint, settings: ReplicateSettings, crew: Crew) -> Plan[dict[str, object]]:
    language = checkpoint.language
    entropy = EntropySettings(seed=settings.seed, delta=settings.delta)
    null = NullSettings(seed=settings.seed, size=language.mono_entries, lexicons=settings.lexicons)
    analysis = yield from analyse(checkpoint.subject, checkpoint.splits, entropy, null, crew)
    # CELEX is not among the released files, so its pairs come from the published R, to within 0.4%.
    pairs = round(math.comb(language.mono_entries, 2) * 2**-language.mono_sample_entropy)
    return {
        "lexicon": language.name.title(),
        "model": checkpoint.subject.file.kind,
        "entries": language.mono_entries,
        **analysis.figures(pairs, paper=True),
        **checkpoint.published.columns(),
        "published_sample_entropy": language.mono_sample_entropy,
    }
