"""What weakens this run's answer."""

from typing import Any

from faintpraise.display.phrases import below, count, listing, number, percent, versus
from faintpraise.report.sentences import outcomes

WEAK_R, LEAK_AUC, FEW_PEOPLE = 0.3, 0.7, 30


def cautions(results: dict[str, Any]) -> list[str]:
    return [*_model(results), *_design(results), *_masking(results)]


def _model(results: dict[str, Any]) -> list[str]:
    model, used, found = results["model"], results["data"]["rows_used"], []
    if model["r"] is None:
        found.append("The model learned nothing: its predictions do not vary.")
    elif model["r"] < WEAK_R:
        found.append(
            f"The model predicts ratings poorly (r = {number(model['r'])}), so it could miss a large mismatch."
        )
    if model["rows_scored"] < used:
        found.append(
            f"Only {model['rows_scored']:,} of {used:,} comments have a held-out prediction, and enter the verdict."
        )
    if model["name"] == "predictions":
        found.append(
            "The predictions were made elsewhere. The verdict holds only if no model saw the person it predicts."
        )
    if model["truncated"] > 0.05 * used:
        found.append(f"{percent(model['truncated'] / used)} of comments were too long for the model, and were cut.")
    return found


def _design(results: dict[str, Any]) -> list[str]:
    sample, data, comparisons, found = results["sample"], results["data"], results["audit"]["comparisons"], []
    if small := [f"{one['level']} ({one['column']})" for one in sample["levels"] if one["subjects"] is None]:
        found.append(f"Too small to test, with fewer than five people: {listing(small)}.")
    if few := [
        f"{one['level']} ({one['subjects']})" for one in sample["levels"] if 0 < (one["subjects"] or 0) < FEW_PEOPLE
    ]:
        found.append(f"Few people, so only a large gap could show: {listing(few)}.")
    if sample["subjects"] is None:
        found.append(
            "There are no subject ids, so each row counts as a different person. If people repeat, the "
            "intervals are too narrow."
        )
    if sample["assessors"] is None:
        found.append(
            "There are no assessor ids. If some assessors wrote mostly about one group, their style can "
            "pass for a mismatch."
        )
    elif apart := [versus(one, results) for one in comparisons if one["df"] and not one["assessor_effects"]]:
        found.append(
            f"Few assessors saw both sides of {listing(apart, 3)}, so the comparison is across assessors, and their "
            "styles can pass for a mismatch."
        )
    if any(below(one["p_holm"]) for one in outcomes(results, "rating")):
        found.append(
            "The groups' ratings differ. That widens the envelope, and words of praise may follow real performance "
            "that a rating only partly captures."
        )
    dropped = sum(
        rows for reason, rows in data["excluded"].items() if reason not in ("not_selected", "repeated_evaluation")
    )
    if dropped > 0.2 * (dropped + data["rows_used"]):
        found.append(f"{count(dropped, 'row')} could not be used, and may differ from those that were.")
    return found


def _masking(results: dict[str, Any]) -> list[str]:
    found = []
    if leaks := [
        f"{versus(one, results)}, AUC {number(one['auc_after'])}"
        for one in results["leakage"]
        if (one["auc_after"] or 0) >= LEAK_AUC
    ]:
        found.append(
            f"Leakage: the masked text still reveals the group ({listing(leaks, 3)}). The intervals are widened for it."
        )
    if not results["masking"]["names_given"]:
        found.append(
            "No list of names was given (--names, or --roster with --names), so masking will have missed some."
        )
    return found
