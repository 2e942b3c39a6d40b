import pytest

from renyi.lexicon.reading import read_lexicon
from renyi.lexicon.settings import Reading


@pytest.fixture
def save(tmp_path):
    def save(content, name="words.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def read(save):
    return lambda content, name="words.csv", **options: read_lexicon(save(content, name), Reading(**options))
