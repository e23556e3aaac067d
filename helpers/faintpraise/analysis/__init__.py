"""One module for each question: a dataset in, a finding out, and no files.

These modules compute. `faintpraise.findings` words and draws what they find.
`declared` finds the modules that declare outcomes, and `catalogue` runs and judges them all.
"""
