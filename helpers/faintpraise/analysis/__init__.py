"""One module per question: a Dataset in, a Finding out, and no files. What they share is in `gaps`."""
