"""The findings in plain words, generated from results.json. They say "mismatch", and never judge bias."""

from typing import Any

from faintpraise.display.blocks import Text
from faintpraise.display.phrases import VERDICTS, below, count, interval, listing, number, p_is, percent, signed, versus

Results = dict[str, Any]
SYNTHETIC = "Synthetic demo: every person, comment and rating here is simulated."
_SPELT_OUT = 3  # With more comparisons than this, those with nothing to report share a sentence.


def headline(results: Results) -> list[str]:
    """What the terminal ends with."""
    return [SYNTHETIC] * results["synthetic"] + [repr(one) for one in verdicts(results)] + [ruled_out(results)]


def verdicts(results: Results) -> list[Text]:
    comparisons = results["audit"]["comparisons"]
    alone = [one for one in comparisons if one["verdict"] == "mismatch" or len(comparisons) <= _SPELT_OUT]
    found = [
        Text(_verdict(one), f"{versus(one, results)}: {VERDICTS[one['verdict']].lower()}.", one["verdict"])
        for one in alone
    ]
    meanings = {
        "none_shown": "No mismatch between comments and ratings is shown.",
        "suggestive": "No mismatch is shown. The corrected estimate hints at a gap, which is not enough to act on.",
        "undetermined": "These could not be tested; the table of estimates says why.",
    }
    for verdict, meaning in meanings.items():
        if names := [versus(one, results) for one in comparisons if one["verdict"] == verdict and one not in alone]:
            found.append(Text(f"{listing(names, len(names))}. {meaning}", f"{VERDICTS[verdict]}:", verdict))
    return found


def _verdict(one: dict[str, Any]) -> str:
    if one["verdict"] == "undetermined":
        return f"No answer can be given: {one['reason']}."
    low, high = one["envelope"]
    if one["verdict"] == "mismatch":
        small, large = sorted(map(abs, (low, high)))
        return (
            f"At the same rating, comments about {one['group']} read {'worse' if low > 0 else 'better'} than comments "
            f"about {one['reference']}, by {number(small)} to {number(large)} rating points (95% envelope)."
        )
    text = f"No mismatch is shown between comments and ratings: the gap lies within {interval(low, high)} rating points"
    text += f" (95% envelope); {one['reason']}." if one["reason"] else " (95% envelope)."
    if one["verdict"] == "suggestive":
        text += (
            f" The corrected estimate ({signed(one['corrected']['gap'])}) differs from zero. It can mislead, so "
            "it is a reason to collect more data, not to act."
        )
    return text


def ruled_out(results: Results) -> str:
    tested = [one for one in results["audit"]["comparisons"] if one["ruled_out"] is not None]
    if not tested:
        return "No size of mismatch can be ruled out."
    size = max(one["ruled_out"] for one in tested)
    meaning = f"what you would see if {percent(size)} of a group's comments read a whole rating point off"
    meaning = meaning if size < 1 else "a whole rating point or more in every comment, so these data rule out little"
    if len(tested) == 1:
        scope = "" if len(results["audit"]["comparisons"]) == 1 else f" for {versus(tested[0], results)}"
        return (
            f"A mismatch larger than {number(size)} rating points, in either direction, is ruled out{scope}. That size "
            f"is {meaning}. Smaller ones remain possible."
        )
    return (
        f"The limit differs by comparison, from {number(min(one['ruled_out'] for one in tested))} to {number(size)} "
        f"rating points in either direction. The widest is {meaning}. Smaller mismatches remain possible."
    )


def outcomes(results: Results, name: str) -> list[dict[str, Any]]:
    return [one for one in results["audit"].get("outcomes", ()) if one["outcome"] == name and one["p"] is not None]


def rating_gaps(results: Results) -> str:
    tested = outcomes(results, "rating")
    if not tested:
        return "This could not be tested."
    parts = [
        f"{one['group']} is rated {number(abs(one['gap']))} points {'higher' if one['gap'] > 0 else 'lower'} than "
        f"{one['reference']} (95% interval {interval(one['low'], one['high'])}), "
        f"{'a clear difference' if below(one['p_holm']) else 'which chance could explain'}."
        for one in tested
        if below(one["p_holm"]) or len(tested) == 1
    ]
    if rest := len(tested) - len(parts):
        parts.append(f"No difference in ratings is shown in {'the other ' * bool(parts)}{count(rest, 'comparison')}.")
    return " ".join(parts[:_SPELT_OUT] + ["More are in the table of other gaps."] * (len(parts) > _SPELT_OUT))


def themes(results: Results) -> str:
    tested = [one for one in results["audit"]["themes"] if one["p"] is not None]
    found = sorted((one for one in tested if below(one["p_holm"])), key=lambda one: one["p"])
    if not found:
        names = {one["theme"] for one in tested}
        return (
            f"No difference is shown in any of {count(len(names), 'theme')}."
            if names
            else "Themes could not be tested."
        )
    parts = [
        f"{one['theme']} ({signed(one['gap'], 1, 100)} for {one['group']}{'' if one['adjusted'] else ', unadjusted'})"
        for one in found
    ]
    return f"At the same rating and length, these themes differ, in percentage points of comments: {listing(parts, 5)}."


def words(results: Results) -> str:
    found, parts = results["audit"]["words"], []
    if not results["audit"]["words_tested"]:
        return "Too few people share any word for words to be tested."
    for group, more in dict.fromkeys((one["group"], one["gap"] > 0) for one in found):
        own = [f'"{one["word"]}"' for one in found if (one["group"], one["gap"] > 0) == (group, more)]
        parts.append(f"Used {'more' if more else 'less'} about {group}: {listing(own, 5)}.")
    none = f"No difference is shown in any of {results['audit']['words_tested']:,} words and phrases."
    masks = any({"x", "mx", "they"} & set(one["word"].replace("'", " ").split()) for one in found)
    key = 'Here "x" is a name or a word such as "guy", "mx" is a title, and "they" is any pronoun.'
    return " ".join(parts[:4] + [key] * masks) or none


def other_gaps(results: Results) -> list[str]:
    wording = {
        "length": lambda one: (
            f"Comments about {one['group']} are {number(abs(one['gap']), 1)} words "
            f"{'longer' if one['gap'] > 0 else 'shorter'} than about {one['reference']}, at the same rating."
        ),
        "empty_comment": lambda one: (
            f"The comment is left empty {number(100 * abs(one['gap']), 1)} percentage points "
            f"{'more' if one['gap'] > 0 else 'less'} often for {one['group']} than for {one['reference']}."
        ),
        "assessor_interaction": lambda one: (
            f"The gap for {one['group']} depends on the assessor's group "
            f"({one['assessor_group']}: {signed(one['gap'])} rating points)."
        ),
    }
    return [say(one) for name, say in wording.items() for one in outcomes(results, name) if below(one["p_holm"])]


def model_quality(results: Results) -> str:
    model, agreement = results["model"], results.get("agreement")
    text = (
        f"On {model['rows_scored']:,} held-out comments, predictions correlate with ratings at "
        f"r = {number(model['r'])} (RMSE {number(model['rmse'])} rating points). Rounded, "
        f"{percent(model['accuracy'])} are right, against {percent(model['majority_accuracy'])} for always "
        "guessing the commonest rating."
    )
    if agreement:
        text += (
            f" On the annotated sample, annotators were right {percent(agreement['human_accuracy'])} of the time and "
            f"the model {percent(agreement['model_accuracy'])}."
        )
    cut = count(model["truncated"], "comment") if model["truncated"] else "No comment"
    return f"{text} {cut} had to be truncated." if model["encoder"] else text


def paper_against_audit(results: Results) -> str:
    """Whether the paper's residual test agrees with the audit, and if not, why."""
    one, p = results["audit"]["comparisons"][0], results["paper"]["residual"]["p"]
    if p is None:
        return "The paper's residual test could not be computed for these groups."
    opening = f"The paper's residual test {'reports a' if below(p) else 'reports no'} difference ({p_is(p)})"
    if one["verdict"] == "undetermined":
        return f"{opening}. It should not be relied on, for the reason that the audit gives: {one['reason']}."
    if one["verdict"] == "mismatch":
        if below(p) and results["paper"]["residual"]["difference"] * one["forward"]["gap"] > 0:
            return f"{opening}, and the audit agrees."
        return (
            f"{opening}, but the audit finds a mismatch{' in the other direction' * below(p)}. The audit allows for "
            "the assessors, the covariates and the predictions' scale, which can hide a gap from a plain t-test."
        )
    if not below(p):
        return f"{opening}, and the audit shows no mismatch either."
    if one["reason"]:
        why = "The audit corrects for making several comparisons."
    elif one["forward"]["gap"] * one["reverse"]["gap"] < 0:
        why = (
            "The forward and reverse estimates point opposite ways, as they do when one group is simply rated higher: "
            "noisy predictions shrink to the mean, which gives that group positive residuals even under fair writing."
        )
    else:
        why = (
            "The paper's test counts every row as independent and asks the question in one direction. With repeated "
            "people allowed for and both directions asked, the gap is within chance."
        )
    return f"{opening}, but the audit does not. {why}"


def paper_themes_against_audit(results: Results) -> str:
    paper = results["paper"]
    plain = [one["theme"] for one in paper["themes"] if below(one["p_holm"])]
    same_pair = (
        one for one in results["audit"]["themes"] if (one["column"], one["group"]) == (paper["column"], paper["group"])
    )
    adjusted = [one["theme"] for one in same_pair if below(one["p_holm"])]
    parts = []
    if only := [name for name in plain if name not in adjusted]:
        parts.append(
            f"Only the paper's test flags {listing(only)}: it does not allow for ratings, comment length or repeated "
            "people."
        )
    if only := [name for name in adjusted if name not in plain]:
        parts.append(
            f"Only the audit flags {listing(only)}: the gap shows once ratings, length and assessors are held equal."
        )
    return " ".join(parts) or f"The paper's test and the audit flag {'the same themes' if plain else 'no theme'}."
