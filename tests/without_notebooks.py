"""What each step adds to a run, by calling the stages. It saves a kernel, and the lessons' time."""

from faintpraise import pipeline
from faintpraise.analysis import (
    agreement,
    checks,
    codes,
    leakage,
    measures,
    mismatch,
    model,
    outcomes,
    residuals,
    robustness,
    sample,
    theme_shares,
    themes,
    words,
)
from faintpraise.pipeline import lists


def preprocessing(study):
    as_read = pipeline.read(study.run.settings)
    data = pipeline.mask(as_read, study.cache)
    study.lists |= lists.exclusions(as_read) | lists.letters(as_read, data)
    study.add(sample.describe(data))
    study.add(leakage.test(data))
    return study.save(data)


def annotation_agreement(study):
    study.add(agreement.test(study.data, study.annotations))
    study.lists |= lists.disagreements(study.data)
    return study.save(annotations=study.annotations)


def fine_tuning(study):
    scores = pipeline.score(study.data, study.cache)
    data = study.data.scored(scores.predictions)
    study.add(model.assess(data, scores, study.annotations))
    study.lists |= lists.predictions(data)
    return study.save(data)


def residual_densities(study):
    verdict = study.add(mismatch.test(study.data))
    study.add(checks.test(study.data))
    study.add(outcomes.test(study.data))
    study.add(residuals.test(study.data, beside=verdict))
    return study.save()


def themes_and_words(study):
    adjusted = study.add(themes.test(study.data))
    study.add(words.test(study.data))
    study.add(theme_shares.test(study.data, beside=adjusted))
    return study.save()


def measures_and_codes(study):
    data = pipeline.measure(study.data, study.cache)
    study.add(measures.test(data))
    study.add(codes.test(data))
    return study.save(data)


def forms_and_places(study):
    earlier = ["mismatch", "outcomes", "themes", "words", "measures", "codes"]
    study.add(pipeline.analyse(study.data, but=[*earlier, "robustness"]))
    return study.save()


def challenges(study):
    study.add(robustness.test(study.data, study.results))
    return study.save()


def report(study):
    judged = pipeline.judge(study.data, study.results)
    return study.publish(pipeline.report(study.data, judged, study.cache))


WORK = {
    1: preprocessing,
    2: annotation_agreement,
    3: fine_tuning,
    4: residual_densities,
    5: themes_and_words,
    "5b": measures_and_codes,
    "5c": forms_and_places,
    "5d": challenges,
    "5e": lambda study: study.save(),
    6: report,
}
