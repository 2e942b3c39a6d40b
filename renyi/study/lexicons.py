"""The lexicons of a study: every language of every source, under a name of its own, and their subsamples."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from renyi.errors import RenyiError
from renyi.lexicon.entries import Lexicon
from renyi.lexicon.reading import Counted, read_languages
from renyi.runtime.store import Address
from renyi.streams import Stream
from renyi.study.inputs import at_hand
from renyi.study.inspection import Inspection
from renyi.study.published import PUBLISHED
from renyi.study.settings import StudySettings
from renyi.study.study_file import Request


@dataclass(frozen=True)
class AuditedLexicon:
    lexicon: Lexicon
    audit: Inspection | None = None
    """A subsample has none."""
    published: dict[str, dict[str, float]] = field(default_factory=dict)
    """For CELEX, the paper's figures for each kind of model."""
    is_subsample: bool = False

    def renamed(self, name: str) -> "AuditedLexicon":
        return AuditedLexicon(
            replace(self.lexicon, name=name), self.audit and replace(self.audit, lexicon=name), self.published
        )


def gather_lexicons(requests: Sequence[Request], settings: StudySettings) -> list[AuditedLexicon]:
    """Files of the same name in different folders go by their paths."""
    read = [found for number, request in enumerate(requests, 1) for found in _read(request, number, settings)]
    uses = Counter(file_name(each.lexicon.name) for each, _ in read)
    lexicons = []
    for each, long_name in read:
        whole = each.renamed(long_name) if uses[file_name(each.lexicon.name)] > 1 else each
        sizes = [size for size in settings.subsample if size < len(whole.lexicon)]
        lexicons += [whole, *(AuditedLexicon(subsample(whole.lexicon, size), is_subsample=True) for size in sizes)]
    name, count = Counter(file_name(each.lexicon.name) for each in lexicons).most_common(1)[0]
    if count > 1:
        raise RenyiError(f"Two lexicons would both be stored as {name}. Give each once, under its own name.")
    return lexicons


def file_name(name: str) -> str:
    return re.sub(r'[\x00-\x20./\\:*?"<>|]+', "_", name).strip("_").casefold()[-60:]


def _read(request: Request, number: int, settings: StudySettings) -> Iterator[tuple[AuditedLexicon, str]]:
    """Each language, with the name that it takes if its own is shared."""
    with at_hand(request.origin, request.reading) as (origin, reading):
        languages = read_languages(origin, reading)
        for counted in languages:
            lexicon, audit = counted.lexicon, Inspection.of(counted)
            if settings.complex_words:
                lexicon = replace(lexicon, has_complex_words=True)
            each, language = AuditedLexicon(lexicon, audit, _published(counted, audit)), counted.counter.source.language
            if request.name:
                each = each.renamed(f"{request.name}-{language}" if len(languages) > 1 else request.name)
            is_file = isinstance(request.origin, Address)
            yield each, f"{request.origin} {language}".strip() if is_file else f"table {number} {language}".strip()


def _published(counted: Counted, audit: Inspection) -> dict[str, dict[str, float]]:
    if not audit.published:
        return {}
    own = counted.counter.source.language, counted.counter.reading.morphology
    lexicon = {"published_sample_entropy": audit.published["sample_entropy"]}
    return {key[2]: figures.columns() | lexicon for key, figures in PUBLISHED.items() if key[:2] == own}


def subsample(lexicon: Lexicon, size: int) -> Lexicon:
    """The same entries for every seed of a study, and for every order of the file's rows."""
    chosen = Stream.SUBSAMPLE.rng(size).choice(lexicon.by_form, size, replace=False)
    return lexicon.take(sorted(chosen.tolist()), f"{lexicon.name}-{size}")
