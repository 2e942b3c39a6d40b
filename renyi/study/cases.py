"""A case is one lexicon, with one family of model and one seed. It becomes one row of the summary."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from renyi.lexicon.entries import Lexicon
from renyi.models.family import Method
from renyi.models.registry import best_model, name_of
from renyi.models.splits import Splits, split_lexicon
from renyi.study.inspection import counts
from renyi.study.lexicons import AuditedLexicon, file_name
from renyi.study.settings import StudySettings
from renyi.study.steps.result import Columns


@dataclass(frozen=True)
class Case:
    lexicon: Lexicon
    method: Method
    seed: int
    splits: Splits
    settings: StudySettings
    published: dict[str, float] = field(default_factory=dict)
    is_subsample: bool = False
    lexicons_compared: int = 1
    """How many lexicons the study has, apart from subsamples."""

    @property
    def model(self) -> str:
        return self.method.family.name

    @property
    def name(self) -> str:
        seed = f" seed {self.seed}" if len(self.settings.seed) > 1 else ""
        return f"{self.lexicon.name} {self.model}{seed}"

    @property
    def has_best_model(self) -> bool:
        return self.model == best_model(map(name_of, self.settings.model))

    @property
    def follows_paper(self) -> bool:
        return self.settings.protocol == "paper"

    @property
    def model_file(self) -> str:
        return f"models/{file_name(self.lexicon.name)}-{file_name(self.model)}-{self.seed}.safetensors"

    @property
    def identity(self) -> Columns:
        return {"lexicon": self.lexicon.name, "model": self.model, "seed": self.seed}

    def columns(self) -> Columns:
        return {
            **self.identity,
            "protocol": self.settings.protocol,
            "entry_definition": self.lexicon.entry_definition,
            **counts(self.lexicon),
            "rows_dropped": self.lexicon.drops.counts.total(),
        }


def list_cases(lexicons: Sequence[AuditedLexicon], settings: StudySettings) -> list[Case]:
    cases, paper = [], settings.protocol == "paper"
    compared = sum(not audited.is_subsample for audited in lexicons)
    for audited, seed in itertools.product(lexicons, settings.seed):
        splits = split_lexicon(audited.lexicon, seed=seed, distinct_forms=paper)
        for family in settings.model:
            published = audited.published.get(name_of(family), {}) if paper else {}
            method = Method.choose(family, settings, splits)
            cases.append(
                Case(audited.lexicon, method, seed, splits, settings, published, audited.is_subsample, compared)
            )
    return cases
