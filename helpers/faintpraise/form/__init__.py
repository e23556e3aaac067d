"""The form that `faintpraise start` serves: a face on `check`, `run` and `sheets`.

server.py           serves notebooks/00_start.ipynb, which shows the page
page.py             lays out the five steps, and has each change checked
questionnaire.py    the answers, and when they are guessed, kept or cleared
controls.py         a question and its menus, whose entries come from offers.py
files.py            the questions that ask for files
preview.py          reads the study as `check` does
wording.py          puts the command's messages in the form's words
running.py          starts and watches `run`, and shows the report that published.py reads
sheets.py           runs `sheets`
desk.py             what is kept on disk between visits
"""
