"""Which source files a function can run, found by following the names that it uses from file to file.

Installed libraries are not followed. A file counts whole, however little of it is reached.
"""

import ast
import hashlib
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple, Self

_ON_IMPORT, _EVERYTHING = "", "*"
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_NEVER_RUN = {"TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'"}


@dataclass(frozen=True)
class Code:
    sources: dict[str, str]
    """The SHA-256 of each module's source, by its name."""
    unreadable: tuple[str, ...]
    """Definitions that no module's source fixes: those of a notebook, of a script, or inside a function."""

    @classmethod
    def reached_from(cls, definitions: Iterable[Callable[..., object]]) -> Self:
        starts, unreadable = set(), set()
        for definition in definitions:
            module, name = definition.__module__, definition.__qualname__
            if module == "__main__" or "<" in name or not _source_of(module):
                unreadable.add(name)
            else:
                starts.add(_Name(module, name.partition(".")[0]))
        modules = _follow(frozenset(starts))
        return cls({module: source.sha256 for module, source in sorted(modules.items())}, tuple(sorted(unreadable)))

    def differences(self) -> list[str]:
        """The modules that this process lacks, or has with another source."""
        found = {module: _source_of(module) for module in self.sources}
        return [module for module, source in found.items() if not source or source.sha256 != self.sources[module]]


def read_early(package: str) -> None:
    """Fixes a package's sources as they are now, so that a later edit is not taken for the code that is running."""
    for folder in getattr(_find(package), "submodule_search_locations", None) or ():
        for path in Path(folder).rglob("*.py"):
            _source_of(".".join((package, *path.relative_to(folder).with_suffix("").parts)).removesuffix(".__init__"))


class _Name(NamedTuple):
    module: str
    name: str


@dataclass
class _Source:
    spec: ModuleSpec
    text: str
    loaded_as: ModuleSpec | None
    """A reload gives a module a new spec."""

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    @cached_property
    def is_installed(self) -> bool:
        path = Path(str(self.spec.origin))
        return not _LIBRARY_FOLDERS.isdisjoint(path.parts) or path.is_relative_to(sysconfig.get_path("stdlib"))

    @cached_property
    def uses(self) -> dict[str, set[_Name]]:
        """For each top-level name, the names that its definition uses."""
        uses: dict[str, set[_Name]] = defaultdict(set)
        for statement in ast.parse(self.text).body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for bound, target in self._imports(statement):
                    uses[bound].add(target)
            elif not (isinstance(statement, ast.If) and ast.unparse(statement.test) in _NEVER_RUN):
                used = uses[_defined_by(statement)]
                for node in ast.walk(statement):
                    if isinstance(node, ast.Name):
                        used.add(_Name(self.spec.name, node.id))
                    elif isinstance(node, ast.Import | ast.ImportFrom):
                        used.update(target for _, target in self._imports(node))
        return dict(uses)

    def _imports(self, statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, _Name]]:
        for alias in statement.names:
            if isinstance(statement, ast.Import):
                yield alias.asname or alias.name.partition(".")[0], _Name(alias.name, _EVERYTHING)
                continue
            with suppress(ImportError):  # a relative import that fails when it is run, too
                module = resolve_name("." * statement.level + (statement.module or ""), self.spec.parent)
                bound = _ON_IMPORT if alias.name == _EVERYTHING else alias.asname or alias.name
                yield bound, _Name(module, alias.name)
                yield bound, _Name(f"{module}.{alias.name}", _EVERYTHING)  # if it is a module


def _defined_by(statement: ast.stmt) -> str:
    """A decorator or any other statement may alter what the module's names mean, so it counts for all of them."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if not _may_register(statement):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
        case ast.TypeAlias(name=ast.Name(id=name)):
            return name
    return _ON_IMPORT


def _may_register(definition: ast.FunctionDef | ast.ClassDef) -> bool:
    called = (ast.unparse(decorator).partition("(")[0] for decorator in definition.decorator_list)
    return not {"dataclass", "cache", "contextmanager"}.issuperset(called)


_sources: dict[str, _Source | None] = {}
_followed: dict[frozenset[_Name], dict[str, _Source]] = {}


def _follow(starts: frozenset[_Name]) -> dict[str, _Source]:
    modules = _followed.get(starts)
    if modules is not None and all(_source_of(module) is source for module, source in modules.items()):
        return modules
    own_packages = {start.module.partition(".")[0] for start in starts}
    modules, seen, waiting = {}, set(starts), list(starts)
    while waiting:
        module, name = waiting.pop()
        if (package := module.partition(".")[0]) not in own_packages and _is_library(package):
            continue
        if source := _source_of(module):
            modules[module] = source
            names = source.uses if name == _EVERYTHING else (name, _ON_IMPORT)
            new = set().union(*(source.uses.get(each, ()) for each in names)) - seen
            seen |= new
            waiting += new
    _followed[starts] = modules
    return modules


def _is_library(package: str) -> bool:
    """renyi is followed wherever it is installed."""
    if package == __name__.partition(".")[0]:
        return False
    return package in sys.stdlib_module_names or bool((source := _source_of(package)) and source.is_installed)


def _source_of(module: str) -> _Source | None:
    """Read once for each time that the module is loaded. A compiled module or a bare folder has none."""
    loaded_as, known = getattr(sys.modules.get(module), "__spec__", None), _sources.get(module)
    if known and (known.loaded_as is None or known.loaded_as is loaded_as):
        known.loaded_as = loaded_as
        return known
    spec = _find(module)
    if spec and spec.origin and spec.origin.endswith(".py"):
        with suppress(OSError):
            _sources[module] = _Source(spec, decode_source(Path(spec.origin).read_bytes()), loaded_as)
            return _sources[module]
    return None


def _find(module: str) -> ModuleSpec | None:
    """Imports nothing, which `find_spec` would do for a module's parents."""
    if spec := getattr(sys.modules.get(module), "__spec__", None):
        return spec
    parent, _, name = module.rpartition(".")
    if not parent:
        return find_spec(module) if module not in sys.modules else None
    folders = getattr(_find(parent), "submodule_search_locations", None)
    if not (spec := folders and PathFinder.find_spec(name, list(folders))):
        return None
    spec.name = module
    return spec
