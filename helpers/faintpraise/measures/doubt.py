"""Doubt differs from the other measures: in a letter of thirty sentences, one is enough."""

DOUBT = "doubt"
# A sentence with this score raises a doubt. It is high because doubts are far rarer among a
# letter's sentences than among the examples, and one misread sentence marks a whole letter.
RAISED = 0.95
