import sys

from renyi.cli.main import main

sys.exit(main())
