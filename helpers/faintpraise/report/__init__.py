"""The report. Its sections are lists of blocks, which the notebooks show and which become HTML and docx."""
