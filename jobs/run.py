"""The entry point for `ray job submit`. It takes the arguments of `renyi run`.

ray job submit --working-dir . -- python jobs/run.py jobs/english-full.toml --out s3://BUCKET/english-full
"""

import sys

from renyi.cli.main import main

sys.exit(main(["run", *sys.argv[1:]]))
