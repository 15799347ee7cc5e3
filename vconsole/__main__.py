"""`python -m vconsole`."""

import os
import sys

from vconsole.cli import main

if __name__ == "__main__":
    # Python puts the working folder first, where a game's random.py or wave.py would replace the real one.
    if sys.path and not sys.flags.safe_path and sys.path[0] == os.getcwd():
        sys.path.append(sys.path.pop(0))
    sys.exit(main())
