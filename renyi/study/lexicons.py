"""The lexicons of a study: every language of every source, under a name of its own, and their subsamples."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from renyi.errors import RenyiError
from renyi.lexicon.entries import Lexicon
from renyi.lexicon.reading import Origin, read_languages
from renyi.lexicon.settings import Reading
from renyi.study.inspection import Inspection
from renyi.study.settings import StudySettings


def gather_lexicons(origins: Sequence[Origin], settings: StudySettings) -> tuple[list[Lexicon], list[Inspection]]:
    """Files of the same name in different folders go by their paths."""
    read = [(origin, each) for origin in origins for each in read_languages(origin, settings.only(Reading))]
    uses = Counter(file_name(each.lexicon.name) for _, each in read)
    lexicons, audits = [], []
    for number, (origin, each) in enumerate(read, 1):
        lexicon = each.lexicon
        if uses[file_name(lexicon.name)] > 1:
            name = f"{origin} {each.counter.source.language}" if isinstance(origin, str | Path) else f"table {number}"
            lexicon = replace(lexicon, name=name.strip())
        if settings.complex_words:
            lexicon = replace(lexicon, has_complex_words=True)
        audits.append(Inspection.of(replace(each, lexicon=lexicon)))
        lexicons += [lexicon, *(_subsample(lexicon, size) for size in settings.subsample if size < len(lexicon))]
    name, count = Counter(file_name(lexicon.name) for lexicon in lexicons).most_common(1)[0]
    if count > 1:
        raise RenyiError(f"Two lexicons would both be stored as {name}. Give each once, under its own name.")
    return lexicons, audits


def file_name(name: str) -> str:
    return re.sub(r'[\x00-\x20./\\:*?"<>|]+', "_", name).strip("_").casefold()[-60:]


def _subsample(lexicon: Lexicon, size: int) -> Lexicon:
    """The same entries for every seed of a study, and for every order of the file's rows."""
    in_order = sorted(range(len(lexicon)), key=lexicon.forms.__getitem__)
    chosen = np.random.default_rng(size).choice(in_order, size, replace=False)
    return lexicon.take(sorted(chosen.tolist()), f"{lexicon.name}-{size}")
