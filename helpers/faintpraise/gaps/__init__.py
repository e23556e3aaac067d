"""What every analysis shares. An outcome is declared once, and each step below serves them all.

outcome    the declaration, with its unit from `units`
scopes     the rows that each comparison may use
estimate   from a declaration and rows to estimates, under the small-cell rule
terms      the same for thousands of words and phrases at once
collect    each estimate with its declaration, size and challenges: a `gap.Gap`
judge      how a gap becomes "found", with `doubts`
wording    a gap in words; `tables` and `plots` likewise
finding    what an analysis says about itself, and what it returns, with `people`
"""
