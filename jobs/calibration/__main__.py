import cyclopts

from jobs.calibration.study import main

cyclopts.run(main)
