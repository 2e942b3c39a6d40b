"""The rare-words study."""

from __future__ import annotations

from typing import TYPE_CHECKING

from renyi.errors import RenyiError
from renyi.lexicon.reading import Origin
from renyi.runtime.settings import Execution
from renyi.runtime.store import Address, find_store, open_store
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
    from renyi.runtime.crew import hire
    from renyi.runtime.runs import publish
    from renyi.runtime.scheduler import execute
    from renyi.vocab.corpus import Corpus
    from renyi.vocab.reading import read_corpus
    from renyi.vocab.results import VocabResults
    from renyi.vocab.study import choose_targets, train_all
    from renyi.vocab.tables import study_files

    if execution.device == "cuda":
        raise RenyiError("The classifiers train on CPUs. Leave out --device cuda.")
    training, testing = read_corpus(corpus, test, settings)
    numbered = Corpus.of(training, testing, tokenised=settings.tokenised)
    targets, store = choose_targets(numbered, settings), open_store(out)
    with hire(execution.model_copy(update={"device": "cpu"}), ray_by_default=True) as crew:
        models = execute(train_all(numbered, targets, settings), crew, store)
    inputs = {training.name: {"sha256": numbered.asset.sha256}}
    description = {"study": VocabResults.STUDY, "settings": settings.model_dump(), "inputs": inputs}
    stored = publish(store, study_files(training.name, numbered, models, settings.seed), description, crew.hardware)
    results = VocabResults.read(stored)
    stored.add(results.report(words=True))
    return results


def neighbours(folder: Address, word: str, *, settings: NeighbourSettings = NeighbourSettings()) -> pd.DataFrame:
    """A word's nearest words by cosine, from a stored study, with their counts and the chance that each was learned."""
    from renyi.runtime.runs import Run
    from renyi.vocab.results import find_neighbours

    return find_neighbours(Run.latest(find_store(folder)), word, settings)
