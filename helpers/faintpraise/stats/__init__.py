"""Statistics. Functions here take tables, arrays and a seed, and touch no file.

Start with `design` and `clustered`, the linear model behind every gap. `answer` and `audit` use it
for the mismatch between comments and ratings, and `outcomes` and `presence` for every other gap.

The symbols are those of "The procedure" in docs/method.md:

    g   1 for a row of the group, and 0 for a row of the reference
    y   the rating, or whichever outcome is modelled
    h   the rating that the comment predicts
    z   an instrument
"""

import numpy as np

# One number for each row, unless a docstring says for each of what.
Vector = np.ndarray
# A column for each variable.
Matrix = np.ndarray
# Whose each row is, as the integers 0, 1, ...
Ids = np.ndarray
# True or False for each row.
Mask = np.ndarray
