"""Guess which column plays which part, for `faintpraise check FILE` and the form.

Values come first, and headings settle what they leave open. Where two columns would do as well as
each other, neither is guessed, and a sentence says so. The guesses are shown, never used silently.

Start at `suggest.py`. It asks `persons` who is evaluated, who writes and whose the groups are, and
`answers` for the comments and the rating.
"""
