"""Doubt differs from the other measures: in a letter of thirty sentences, one is enough."""

DOUBT = "doubt"
# A sentence with this score raises a doubt.
RAISED = 0.5
