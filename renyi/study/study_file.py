"""Study files: lexicons, models and settings, in TOML."""

import tomllib
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from renyi.errors import RenyiError
from renyi.lexicon.built_in import BUILT_IN, DEFAULT_LEXICON
from renyi.lexicon.files import File
from renyi.lexicon.reading import Origin
from renyi.lexicon.settings import FILE_SETTINGS, Reading
from renyi.runtime.inputs import beside, local
from renyi.runtime.store import Address
from renyi.settings import explain
from renyi.study.settings import StudySettings


class Request(NamedTuple):
    """A source of lexicons, and how to read it."""

    origin: Origin
    reading: Reading
    name: str = ""


def understand(sources: Sequence[Origin], flags: StudySettings) -> tuple[list[Request], StudySettings]:
    """One of `sources` may be a study file. Any others replace its lexicons, and what `flags` sets wins."""
    studies = [each for each in sources if isinstance(each, Address) and str(each).lower().endswith(".toml")]
    if len(studies) > 1:
        raise RenyiError("Give one study file at a time.")
    given = [each for each in sources if not any(each is study for study in studies)]
    requests, settings = _read(studies[0], flags) if studies else ([], flags)
    if studies and not (requests or given):
        raise RenyiError(f'{studies[0]} names no lexicon. Give one after it, or add a line: lexicon = ["english"]')
    if given or not studies:
        requests = [Request(origin, settings.only(Reading)) for origin in given or [DEFAULT_LEXICON]]
    return requests, settings.resolved()


def _read(address: Address, flags: StudySettings) -> tuple[list[Request], StudySettings]:
    with local(address) as path:
        try:
            keys = tomllib.loads(File(path).text())
        except tomllib.TOMLDecodeError as error:
            raise RenyiError(f"{path} is not valid TOML: {error}") from error
    listed = keys.pop("lexicon", [])
    explicit = flags.model_dump(exclude_unset=True)
    if explicit.keys() & {"delta", "tolerance"}:
        keys |= {"delta": None, "tolerance": None}

    def settings_with(own: dict[str, Any]) -> StudySettings:
        written = keys | own
        written |= {name: beside(address, str(written[name])) for name in FILE_SETTINGS if name in written}
        try:
            return StudySettings(**written | explicit)
        except ValidationError as error:
            raise RenyiError(f"{address}: {explain(error, flags=False)}") from error

    requests = []
    for item in listed if isinstance(listed, list) else [listed]:
        own = dict(item) if isinstance(item, dict) else {"source": item}
        source, name = str(own.pop("source", "")), str(own.pop("name", ""))
        if not source or own.keys() - Reading.model_fields.keys():
            raise RenyiError(
                f"{address}: give a lexicon a source, and at most a name and the flags of `inspect`: {item}"
            )
        origin = source if source in BUILT_IN else beside(address, source)
        requests.append(Request(origin, settings_with(own).only(Reading), name))
    return requests, settings_with({})
