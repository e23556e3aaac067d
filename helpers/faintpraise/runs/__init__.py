"""Run folders: making them, storing their steps, and opening them again."""
