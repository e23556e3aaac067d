"""Letters of recommendation: from a folder, from the files that a table names, or from its cells.

A folder becomes a table of people and paths, which is then read like any index of files.

    Folder to table   folder, with files to list it and owners to say whom each file is about
    Paths to text     documents, with pdf and word for those formats
    Text to body      body, with the kinds of line in layout and their words in layout.toml
    Table to rows     step, which `sample.py` calls before the comments are read
"""
