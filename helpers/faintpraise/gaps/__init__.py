"""What every analysis shares. An outcome is declared once, and each step below serves them all.

outcome     the declaration
scopes      the rows that each comparison may use, with `subsets`
estimate    from a declaration and rows to entries of results.json, under the small-cell rule
stored      from those entries back to records, each a `gap.Gap`, which knows its state
wording     a record in words; `tables` and `plots` likewise
finding     what an analysis says about itself, and what it returns; `catalogue` finds the analyses
"""
