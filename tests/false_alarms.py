"""How many simulated studies a test of a false-alarm rate needs, and how many alarms it may allow.

The number of alarms in n independent studies is binomial. Take a documented rate of 3%:

    the bound   the smallest k that the documented rate exceeds in at most 1% of tries
    the runs    the smallest multiple of 50 at which a true rate of 10% stays within k in at most
                5% of tries

That gives 200 runs and k = 12, since P(X > 12 | 200, 0.03) = 0.8% and P(X <= 12 | 200, 0.10) =
3.2%. A lower documented rate is easier to tell from 10%, so it needs fewer runs.
test_error_rates.py checks this for every rate up to 5%.

Rates are percentages, as in the docs. The seeds are fixed, so a result changes only when the code
does.
"""

import pandas as pd
from scipy.stats import binom

TOO_HIGH = 10
MOST_MISSES = 0.05  # The chance that a rate which is TOO_HIGH passes.
MOST_UPSETS = 0.01  # The chance that the documented rate fails.
LOWEST = 0.25  # The docs' 0.0% means none in 400 runs, which does not show that the rate is zero.


def most_alarms(documented, runs):
    return int(binom.ppf(1 - MOST_UPSETS, runs, max(documented, LOWEST) / 100))


def runs_needed(*documented):
    """Enough runs for each of these rates."""
    for runs in range(50, 1001, 50):
        misses = [binom.cdf(most_alarms(rate, runs), runs, TOO_HIGH / 100) for rate in documented]
        if max(misses) <= MOST_MISSES:
            return runs
    raise ValueError(f"A thousand runs cannot tell {max(documented)}% from {TOO_HIGH}%.")


def assert_rare(design, **documented):
    """Check that a design raises each named flag no more often than its documented rate allows.

    `assert_rare(design, mismatch=3.0)` calls `design(seed)` for 200 seeds. Returns the rate of
    every flag.
    """
    runs = runs_needed(*documented.values())
    flags = pd.DataFrame([design(seed) for seed in range(runs)]).astype(float)
    for name, rate in documented.items():
        assert flags[name].notna().all(), f"Some runs say nothing of '{name}'."
        alarms, allowed = int(flags[name].sum()), most_alarms(rate, runs)
        assert alarms <= allowed, (
            f"'{name}' gave {alarms} false alarms in {runs} runs, and {rate}% allows {allowed}."
        )
    return 100 * flags.mean()
