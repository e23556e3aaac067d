import sys

from faintpraise.cli import main

sys.exit(main())
