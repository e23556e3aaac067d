"""Lets `python -m faintpraise` stand for the `faintpraise` command."""

import sys

from faintpraise.cli import main

sys.exit(main())
