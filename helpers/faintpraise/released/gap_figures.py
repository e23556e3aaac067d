"""Where release 0.1's notebooks look for these."""

from faintpraise.analysis.mismatch import forest
from faintpraise.analysis.theme_shares import chart as theme_shares
from faintpraise.analysis.themes import chart as theme_gaps
from faintpraise.analysis.words import chart as word_gaps
