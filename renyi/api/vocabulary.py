"""The rare-words study."""

from __future__ import annotations

from typing import TYPE_CHECKING

from renyi.errors import RenyiError
from renyi.lexicon.reading import Origin
from renyi.runtime.settings import Execution
from renyi.runtime.store import Address, find_store
from renyi.vocab.settings import NeighbourSettings, VocabSettings

if TYPE_CHECKING:
    import pandas as pd

    from renyi.vocab.results import VocabResults


def study_vocabulary(
    corpus: Origin,
    *,
    test: Origin | None = None,
    out: Address,
    settings: VocabSettings = VocabSettings(),
    execution: Execution = Execution(),
) -> VocabResults:
    """What a smaller vocabulary does to text classifiers and their vectors. It is stored in `out`, with its report."""
    from renyi.api.running import execute_in
    from renyi.vocab.corpus import Corpus
    from renyi.vocab.reading import read_corpus
    from renyi.vocab.results import VocabResults
    from renyi.vocab.study import choose_targets, train_all
    from renyi.vocab.tables import study_files

    if execution.device == "cuda":
        raise RenyiError("The classifiers train on CPUs. Leave out --device cuda.")
    training, testing = read_corpus(corpus, test, settings)
    numbered = Corpus.of(training, testing, tokenised=settings.tokenised)
    targets, on_cpus = choose_targets(numbered, settings), execution.model_copy(update={"device": "cpu"})
    done = execute_in(out, lambda _: train_all(numbered, targets, settings), on_cpus, ray_by_default=True)
    files = study_files(training.name, numbered, done.result, settings.seed)
    return done.publish_study(VocabResults, files, settings, {training.name: numbered.asset.sha256})


def neighbours(folder: Address, word: str, *, settings: NeighbourSettings = NeighbourSettings()) -> pd.DataFrame:
    """A word's nearest words by cosine, from a stored study, with their counts and the chance that each was learned."""
    from renyi.runtime.runs import Run
    from renyi.vocab.results import find_neighbours

    return find_neighbours(Run.latest(find_store(folder)), word, settings)
