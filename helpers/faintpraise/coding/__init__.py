"""People read a random sample of the masked comments, so that the models can be checked.

rating_sheets   they guess the rating, to compare with the scoring model
sheets          they code measures, so that a measure can be checked and its gap corrected
passages        the short passages of letters on which they code doubt
blind           what both kinds of sheet share: their folder, and the checks when they return
plan            how many comments to code
votes           one code from several coders
"""
