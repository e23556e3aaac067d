"""How many names are matched, rightly and wrongly, and how long that takes. See docs/rosters.md.

    python benchmarks/matching.py

The people are simulated, with Faker's names. Each file lacks 5% of them, and half have a middle
initial, which only the roster gives. Two people may have one name, as they do in life.
"""

import random
import time
from collections import defaultdict

from faker import Faker

from faintpraise.reading.matching import match
from faintpraise.reading.name_parts import parse

STUDIES = [("en_US", 200), ("en_US", 20_000), ("es_MX", 20_000), ("zh_CN", 200)]


def measure(locale: str, size: int) -> str:
    """Match one simulated export to its roster.

    Args:
        locale: Whose names to draw. Chinese ones are romanised, so that very many are alike.
        size: How many people there are.

    Returns:
        A row of a Markdown table.
    """
    faker = Faker(locale)
    faker.seed_instance(0)
    chance = random.Random(0)
    typed = defaultdict(set)
    listed = []
    spelt = {}
    for number in range(size):
        if locale == "zh_CN":
            given, surname = faker.first_romanized_name(), faker.last_romanized_name()
        else:
            given, surname = faker.first_name(), faker.last_name()
        middle = chance.choice(["", f"{chance.choice('ABCDEJLM')}. "])
        spelt[number] = f"Dr. {surname}, {given}"
        if chance.random() > 0.05:
            typed[spelt[number]].add(number)
        if chance.random() > 0.05:
            listed.append((f"{given} {middle}{surname}", number))

    parse.cache_clear()
    started = time.process_time()
    matches = match(typed, [name for name, _ in listed])
    asked = len(matches.nearest)
    seconds = time.process_time() - started

    numbers = dict(listed)
    right = sum(typed[cell] == {numbers[name]} for cell, name in matches.sure.items())
    wrong = sum(spelt[numbers[name]] != cell for cell, name in matches.sure.items())
    counts = [size, right, len(matches.sure) - right - wrong, wrong, asked]
    return f"| {locale} | {' | '.join(f'{count:,}' for count in counts)} | {seconds:.1f} |"


if __name__ == "__main__":
    print("| Names | People | Right | A namesake | Another name | Unmatched | Seconds |")
    for study in STUDIES:
        print(measure(*study), flush=True)
