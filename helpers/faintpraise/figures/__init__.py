"""Figures. Each function returns Pictures: the image, a reading guide, alt text and the numbers drawn."""
