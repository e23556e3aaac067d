"""The form that `faintpraise start` serves: a face on `check`, `run` and `sheets`, with no rule of its own."""
