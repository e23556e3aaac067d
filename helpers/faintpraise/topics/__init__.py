"""What comments are about. A topic is a name and a few phrases, matched to sentences by meaning.

sets        the topics that ship for each genre, and a user's own table
matching    from sentences to their scores, with tones, and from those to a comment's
names       what a topic in one tone is called
texts       the same for any texts, outside a study
validity    how well the scores agree with labels
"""
