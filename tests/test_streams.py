import inspect
import itertools

import numpy as np

import renyi
from renyi.streams import Stream


def test_no_two_uses_share_their_numbers():
    """These include the places that numpy's own seeding confuses."""
    numbers = [0, 1, 2, 2**32, 2**63 - 1]
    places = [place for length in range(1, 4) for place in itertools.product(numbers, repeat=length)]
    assert len({stream.seed(*place) for stream in Stream for place in places}) == len(Stream) * len(places)
    assert np.random.default_rng([1, 0]).random() == np.random.default_rng([1]).random()


def test_a_study_draws_from_no_other_generator(lexicon, reviews, tmp_path, here, monkeypatch):
    """Nor does it use one generator twice, apart from the two whose purpose is to be shared."""
    made, make = [], np.random.default_rng

    def recording(seed):
        if inspect.stack(0)[1].frame.f_globals["__name__"].startswith("renyi"):
            made.append(tuple(seed.view("<u8")))
        return make(seed)

    monkeypatch.setattr(np.random, "default_rng", recording)
    settings = renyi.StudySettings(model="lstm", refits=2, folds=2, draws=8, lexicons=20, tolerance=0.1)
    renyi.run(lexicon, out=tmp_path / "study", settings=settings, execution=here)
    settings = renyi.VocabSettings(architecture=["improved"], epochs=1, dimensions=4)
    renyi.study_vocabulary(
        reviews[:300], out=tmp_path / "vocab", settings=settings, execution=renyi.Execution(workers=0)
    )
    single = [seed for seed in made if seed[0] not in (Stream.ROUNDING, Stream.NULL_PARTS)]
    assert len(set(single)) == len(single) > 30
