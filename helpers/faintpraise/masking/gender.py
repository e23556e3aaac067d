"""Replace pronouns, titles and gendered nouns with neutral words of the same meaning.

This runs before names are looked for, so that the name finder cannot treat "he" and "she" differently either.
"""

import re

# "Her" is both "him" and "his", so every form becomes one word. "Them" and "their" join them, or they would mark
# the people who are written about as "they".
_PRONOUNS = {
    "they": "he she him her his hers them their theirs",
    "themself": "himself herself hisself themselves",
    "they's": "hes shes",
}
_NOUNS = {
    # Writers call men "a guy" far more often than they call women anything, so "person" would still mark them.
    "x": "man woman guy gal lady gentleman gentlewoman dude boy girl lad lass chap bloke fella male female",
    "people": "men women guys gals ladies gentlemen dudes boys girls lads lasses males females",
    "parent": "mother father mom dad mum mommy daddy mama papa momma stepmother stepfather",
    "parents": "mothers fathers moms dads mums",
    "parental": "motherly fatherly maternal paternal maternity paternity",
    "parenthood": "motherhood fatherhood",
    "grandparent": "grandmother grandfather grandma grandpa granny granddad grandad",
    "grandparents": "grandmothers grandfathers grandmas grandpas",
    "grandparental": "grandmotherly grandfatherly",
    "child": "son daughter",
    "children": "sons daughters",
    "grandchild": "grandson granddaughter",
    "grandchildren": "grandsons granddaughters",
    "sibling": "brother sister bro sis",
    "siblings": "brothers sisters",
    "spouse": "husband wife hubby widow widower",
    "spouses": "husbands wives",
    "partner": "boyfriend girlfriend fiance fiancee fiancé fiancée",
    "partners": "boyfriends girlfriends",
    "relative": "uncle aunt auntie nephew niece",
    "relatives": "uncles aunts nephews nieces",
    "gendered": "masculine feminine manly womanly ladylike gentlemanly boyish girlish girly",
    "chair": "chairman chairwoman",
    "spokesperson": "spokesman spokeswoman",
    "businessperson": "businessman businesswoman",
    "salesperson": "salesman saleswoman",
    "officer": "policeman policewoman",
    "head": "headmaster headmistress",
    "actor": "actress",
    "waiter": "waitress",
    "host": "hostess",
    "hero": "heroine",
    "god": "goddess",
    "comedian": "comedienne",
    "profesor": "profesora",
    "Mx": "mr mrs ms mister missus sir madam madame maam mme mlle monsieur senor senora senorita señor señora "
    "señorita herr frau signor signora",
}

# HER-2 is a receptor, and "MS" and "MR" in capitals are clinical terms unless a name follows.
_WORD = re.compile(r"(?i:\bs/he\b|\(s\)he\b|\bma'am\b)|(?<![^\W_])(?!HER-2)[^\W\d_]+(?![^\W_])")
_NAME_FOLLOWS = re.compile(r"\.? ?[A-Z]")
_SHOUTED_NAME_FOLLOWS = re.compile(r"\.? ?[A-Z]{4,}\b|\. ?[A-Z]\w*")


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {word: neutral for neutral, words in groups.items() for word in words.split()}


_PRONOUN_TABLE = _table(_PRONOUNS) | {"s/he": "they", "(s)he": "they"}
_FULL_TABLE = _PRONOUN_TABLE | _table(_NOUNS) | {"ma'am": "Mx"}
NEUTRAL_WORDS = frozenset(_NOUNS) | frozenset(_PRONOUNS)


def neutralise(text: str, *, nouns: bool = True, keep: frozenset[str] = frozenset()) -> str:
    """The text with gendered words replaced, keeping their letter case. `nouns=False` replaces pronouns alone."""
    table = _FULL_TABLE if nouns else _PRONOUN_TABLE

    def replace(match: re.Match[str]) -> str:
        word, key = match[0], match[0].lower()
        if key in keep:
            return word
        if nouns and word in ("Miss", "MISS") and _NAME_FOLLOWS.match(text, match.end()):
            return "Mx"
        if key not in table:
            return word
        if word in ("MS", "MR") and not _SHOUTED_NAME_FOLLOWS.match(text, match.end()):
            return word
        neutral = table[key]
        if neutral in ("Mx", "x"):
            return neutral
        return neutral.upper() if word.isupper() else neutral.capitalize() if word[0].isupper() else neutral

    return re.sub(r"\bMx\.", "Mx ", _WORD.sub(replace, text)).replace("Mx  ", "Mx ")
