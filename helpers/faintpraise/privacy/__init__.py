"""What a study may publish: the rows and figures that pass the small-cell rule together."""
