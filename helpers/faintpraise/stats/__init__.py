"""Statistics. Functions here take a table and a seed, touch no file, and return a table or a frozen dataclass."""
