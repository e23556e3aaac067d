"""What a study may publish: the rows and figures that pass the small-cell rule together.

    subsets         the rows behind each rating, box, writer's group and --by level
    open_ratings    the means, tests and bars that may be given for the ratings
    decisions       the decisions and cut-offs that may be compared

The rules themselves are in `faintpraise.small_cells`, and docs/privacy.md states their promises.
"""
