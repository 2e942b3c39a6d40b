"""ipa-dict: a word, a tab, and unsegmented pronunciations such as `/ipa/, /ipa/`."""

import re

from renyi.lexicon.files import File
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import DAMAGED, Drops, Source, keyed_by_spelling

_LINE = re.compile(r'"?([^\t]+?)"?\t\s*"?(/[^\t]*/)"?\s*(\t.*)?')


def recognise(file: File, reading: Reading) -> bool:
    return sum(bool(_LINE.fullmatch(line)) for line in file.head) > 0.75 * len(file.head)


def read(file: File, reading: Reading) -> list[Source]:
    rows, skipped = [], Drops()
    for number, line in file.lines():
        if found := _LINE.fullmatch(line):
            variants = found[2] if reading.apostrophe else re.sub("['’]", "ˈ", found[2])  # as in Swedish and Dutch
            rows += [(number, found[1], variant) for variant in re.findall("/([^/]*)/", variants)]
        else:
            skipped.add(DAMAGED, number, line)
    return keyed_by_spelling(file.path, "word pronunciation", rows, notation="ipa", skipped=skipped)
