"""Replace pronouns, titles and gendered nouns with neutral words of the same meaning.

This runs before names are looked for, so that the name finder cannot treat "he" and "she" differently either.
"""

import re

from faintpraise.masking import lexicon

# "Her" is both "him" and "his", so every form becomes one word. "Them" and "their" join them, or they would mark
# the people who are written about as "they".
_PRONOUNS = {
    "they": "he she him her his hers them their theirs",
    "themself": "himself herself hisself themselves theirself theirselves",
    "they's": "hes shes",
    "they'd": "hed",
}
_NOUNS = {
    # Writers call men "a guy" far more often than they call women anything, so "person" would still mark them.
    "x": "man woman guy gal lady gentleman gentlewoman dude boy girl lad lass chap bloke fella male female "
    "lassie laddie gent gurl dudette dame damsel chick missy schoolboy schoolgirl tomboy transman transwoman "
    "king queen prince princess duke duchess emperor empress lord baron baroness",
    "people": "men women guys gals ladies gentlemen dudes boys girls lads lasses males females gents fellas chaps "
    "blokes chicks schoolboys schoolgirls kings queens princes princesses",
    "parent": "mother father mom dad mum mommy daddy mama papa momma stepmother stepfather stepmom stepdad "
    "stepmum mummy mommie mamma matriarch patriarch",
    "parents": "mothers fathers moms dads mums mommies daddies mamas papas",
    "parental": "motherly fatherly maternal paternal maternity paternity",
    "parenting": "mothering fathering",
    "parenthood": "motherhood fatherhood",
    "grandparent": "grandmother grandfather grandma grandpa granny granddad grandad grandmom grandmum gramps",
    "grandparents": "grandmothers grandfathers grandmas grandpas",
    "grandparental": "grandmotherly grandfatherly",
    "child": "son daughter stepson stepdaughter",
    "children": "sons daughters",
    "grandchild": "grandson granddaughter",
    "grandchildren": "grandsons granddaughters",
    "sibling": "brother sister bro sis stepbrother stepsister",
    "siblings": "brothers sisters",
    "spouse": "husband wife hubby wifey widow widower housewife househusband bride bridegroom",
    "spouses": "husbands wives",
    "partner": "boyfriend girlfriend fiance fiancee fiancé fiancée",
    "partners": "boyfriends girlfriends",
    "relative": "uncle aunt auntie aunty nephew niece",
    "relatives": "uncles aunts nephews nieces",
    "gendered": "masculine feminine manly womanly ladylike gentlemanly boyish girlish girly girlie "
    "macho effeminate matronly sisterly brotherly unladylike ungentlemanly unmanly unwomanly",
    "gender": "masculinity femininity manhood womanhood manliness womanliness",
    "childhood": "boyhood girlhood",
    "society": "fraternity sorority frat brotherhood sisterhood",
    "graduate": "alumnus alumna alum",
    "graduates": "alumni alumnae alums",
    "emeritus": "emerita",
    "protege": "protegee protégé protégée",
    "blond": "blonde",
    "chair": "chairman chairwoman",
    "officer": "policeman policewoman",
    "head": "headmaster headmistress",
    "owner": "landlord landlady",
    "cleric": "monk nun",
    "profesor": "profesora",
    "Mx": "mr mrs ms mister missus sir madam madame maam mme mlle monsieur senor senora senorita señor señora "
    "señorita herr frau signor signora",
}
# The first of each pair is used of anyone, so the second becomes it, and its plural likewise.
_MARKED_FORMS = (
    "actor/actress waiter/waitress host/hostess hero/heroine superhero/superheroine god/goddess comedian/comedienne "
    "steward/stewardess heir/heiress priest/priestess author/authoress poet/poetess manager/manageress "
    "instructor/instructress conductor/conductress master/mistress taskmaster/taskmistress sorcerer/sorceress "
    "masseur/masseuse confidant/confidante patron/patroness lion/lioness tiger/tigress villain/villainess"
)
# Superman, businesswomen, cowgirl.
_COMPOUND = re.compile(r"([a-z]{3,}?)(woman|women|man|men|girls?|boys?)")
_COMPOUND_ENDINGS = ("man", "men", "girl", "girls", "boy", "boys")
_TWINS = {"man": "woman", "men": "women", "boy": "girl", "boys": "girls"}
_SUPERHEROES = {"super", "wonder", "bat", "spider", "iron"}
_NATIONS = {"english", "french", "dutch", "irish", "scots", "welsh", "cornish", "china"}
_USED_OF_ANYONE = {"freshman", "freshmen"}
# "Shed", "hell" and "shell" are pronouns that lost an apostrophe, where a verb follows.
_LOST_APOSTROPHES = {"shed": "they'd", "hell": "they'll", "shell": "they'll"}
_BEFORE_A_NOUN_OR_VERB = re.compile(
    r"\b(?:a|the|to|in|of|as|from|through|can|will|helped?|they) $", re.IGNORECASE
)
_NEXT_WORD = re.compile(r" ([A-Za-z]+)")
_WHAT_IS_SHED = {"light", "some", "tears", "blood", "new", "a", "an", "the", "more", "no", "weight"}
# "A pregnant patient" and "a pregnancy test" say nothing of the person assessed.
_OWN_PREGNANCY = re.compile(
    r"\b((?:they(?: is| was|'s)|being|while|you(?: are| were|'re)) (?:\w+ ){0,2}?(?=pregnant)|(?:they|your) )"
    r"pregnan(?:t|cy)\b(?! (?:tests?|patients?|people|x)\b)",
    re.IGNORECASE,
)
_SHORT_LEAVE = re.compile(r"\b[mp]at(?= leave\b)", re.IGNORECASE)

# HER-2 is a receptor, and "MS" and "MR" in capitals are clinical terms unless a name follows.
_WORD = re.compile(
    r"(?i:(?<!')\bs/he\b|\(s\)he\b|\bma'am\b)|(?<![^\W_])(?!HER-2)[^\W\d_]+(?![^\W_])"
)
_NAME_FOLLOWS = re.compile(r"\.? ?[A-Z]")
_SHOUTED_NAME_FOLLOWS = re.compile(r"\.? ?[A-Z]{4,}\b|\. ?[A-Z]\w*")


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {word: neutral for neutral, words in groups.items() for word in words.split()}


def _plural(word: str) -> str:
    return word + "es" if word.endswith(("s", "o")) else word + "s"


_PLAIN_FORMS = {marked: plain for plain, marked in re.findall(r"(\w+)/(\w+)", _MARKED_FORMS)}
_PLAIN_FORMS |= {_plural(marked): _plural(plain) for marked, plain in _PLAIN_FORMS.items()}
_PRONOUN_TABLE = _table(_PRONOUNS) | {"s/he": "they", "(s)he": "they"}
_FULL_TABLE = _PRONOUN_TABLE | _table(_NOUNS) | _PLAIN_FORMS | {"ma'am": "Mx"}
_CANDIDATES = {*_FULL_TABLE, *_LOST_APOSTROPHES, "miss"}
NEUTRAL_WORDS = frozenset(_FULL_TABLE.values()) | frozenset(_LOST_APOSTROPHES.values())


def neutralise(text: str, *, nouns: bool = True, keep: frozenset[str] = frozenset()) -> str:
    """The text with gendered words replaced, keeping their letter case. `nouns=False` replaces pronouns alone."""
    table = _FULL_TABLE if nouns else _PRONOUN_TABLE

    def replace(match: re.Match[str]) -> str:
        word, key = match[0], match[0].lower()
        if key not in _CANDIDATES and not key.endswith(_COMPOUND_ENDINGS):
            return word
        neutral = table.get(key)
        if key in _LOST_APOSTROPHES and _is_contraction(match):
            neutral = _LOST_APOSTROPHES[key]
        elif nouns and word in ("Miss", "MISS") and _NAME_FOLLOWS.match(match.string, match.end()):
            neutral = "Mx"
        elif nouns and not neutral:
            neutral = _neutral_compound(key)
        if not neutral or key in keep or _is_abbreviation(match):
            return word
        if neutral in ("Mx", "x"):
            return neutral
        if word.isupper():
            return neutral.upper()
        return neutral.capitalize() if word[0].isupper() else neutral

    text = re.sub(r"\bMx\.", "Mx ", _WORD.sub(replace, text)).replace("Mx  ", "Mx ")
    lowered = text.lower()
    if nouns and "at leave" in lowered:
        text = _SHORT_LEAVE.sub("parental", text)
    if nouns and "pregnan" in lowered and keep.isdisjoint(("pregnant", "pregnancy")):
        text = _OWN_PREGNANCY.sub(r"\1x", text)
    return text


def _is_abbreviation(match: re.Match[str]) -> bool:
    if match[0] in ("MS", "MR"):
        return not _SHOUTED_NAME_FOLLOWS.match(match.string, match.end())
    return match[0] == "LAD" and not match.string.isupper()


def _is_contraction(match: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(match.string, match.end())
    if not following or _BEFORE_A_NOUN_OR_VERB.search(
        match.string, max(0, match.start() - 10), match.start()
    ):
        return False
    after = following[1].lower()
    if match[0].lower() == "shed":
        return after not in _WHAT_IS_SHED
    can_be_verb = (
        lexicon.lemma(after + "ing") == after or lexicon.lemma(after[:-1] + "ing") == after
    )
    return lexicon.tag(after) in ("VB", "VBP", "RB") or can_be_verb


def _neutral_compound(key: str) -> str | None:
    """A compound is gendered if the dictionary has its feminine twin, which spares "human" and "Hoffman"."""
    compound = _COMPOUND.fullmatch(key)
    if not compound or key in _USED_OF_ANYONE:
        return None
    stem, ending = compound.groups()
    if stem in _NATIONS:  # As any other nationality is masked.
        return "x"
    is_feminine = ending not in _TWINS
    if is_feminine or _has_feminine_twin(stem, ending):
        return stem + ("people" if ending.endswith(("en", "s")) else "person")
    return None


def _has_feminine_twin(stem: str, ending: str) -> bool:
    word = stem + ending
    if word in lexicon.common_names():
        return False
    if stem in _SUPERHEROES or lexicon.lemma(stem + _TWINS[ending]):
        return True
    # The dictionary lacks many twins, so any common noun made of a word and "man" counts too.
    singular = word.replace("men", "man") if ending == "men" else word
    is_common = lexicon.tag(singular) or (
        lexicon.lemma(singular) and not lexicon.is_proper(singular)
    )
    return bool(is_common and lexicon.lemma(stem))
