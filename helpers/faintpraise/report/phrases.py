from faintpraise.display.phrases import *  # noqa: F403  (its path in release 0.1)
