"""One module per question. Each takes a Dataset, touches no file, and returns a Finding."""
