"""People code a random sample of the comments, so that a measure can be checked and its gap corrected."""
