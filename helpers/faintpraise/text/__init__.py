"""Plain text: its lines, its words, and the word lists that ship with the package."""
