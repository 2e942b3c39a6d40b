"""The entry point: turns a user's mistake into one message and a non-zero exit."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from cyclopts import CycloptsError
from pydantic import ValidationError

from renyi.cli.commands import app
from renyi.errors import RenyiError
from renyi.report.text import printable
from renyi.settings import explain


def main(arguments: Sequence[str] | None = None) -> int:
    # Collecting torch's and pandas's objects, as they load and at exit, would be a quarter of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # phones are rarely in the locale's encoding
    try:
        command, bound, _ = app.parse_args(arguments, print_error=False, exit_on_error=False)
        command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except CycloptsError as error:
        cause = error.__cause__
        return _fail(explain(cause, flags=True) if isinstance(cause, ValidationError) else str(error), 2)
    except RenyiError as error:
        return _fail(str(error), 1)
    except KeyboardInterrupt:
        return _fail("Interrupted.", 130)
    except BrokenPipeError:  # as in `renyi words MODEL | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _fail(message: str, status: int) -> int:
    print(f"renyi: {printable(' '.join(message.splitlines()))}", file=sys.stderr)
    return status
