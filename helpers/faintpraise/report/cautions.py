from faintpraise.report.document import cautions  # noqa: F401  (its path in release 0.1)
