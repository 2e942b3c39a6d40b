"""pyproject.toml describes the package. This file only adds a reason to pip's refusal of another Python."""

import sys

from setuptools import setup

NEEDED, FOUND = (3, 14), sys.version_info[:2]

if FOUND != NEEDED:
    reason = "Ray, which runs its workers, has no build for a later Python yet. " if FOUND > NEEDED else ""
    sys.exit(
        f"renyi needs Python 3.14, and this is Python {FOUND[0]}.{FOUND[1]}. {reason}"
        "Get 3.14 from https://www.python.org/downloads/, and install into `python3.14 -m venv .venv`."
    )

setup()
