"""Time the paper's recipe on a stock transformers Trainer beside faintpraise's models.

    python benchmarks/speed.py DATA --text COL --rating COL --group COL --subject COL

Each measurement runs in its own process, one after another. The stock Trainer and `paper` are
timed on the same few batches and scaled to three epochs, unless --whole trains them to the end,
which also gives their held-out r.

--against COMMIT times only the default run, in turn with that commit's or checkout's. --default
times it alone.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import timing
from faintpraise import compare, simulate
from faintpraise.plumbing import hub
from faintpraise.scoring import plan

BATCH = 32
EPOCHS = 3


def own_peak_gb() -> float:
    per_gb = 2**30 if sys.platform == "darwin" else 2**20
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_gb


def rows_of(work: Path, model: str = "ngram") -> pd.DataFrame:
    return pd.read_csv(
        work / model / "private" / "predictions.csv",
        keep_default_na=False,
        na_values={"prediction": ""},
    )


def whole_run(options: argparse.Namespace, model: str, out: str) -> dict[str, Any]:
    return timing.run(timing.ROOT, [*options.study, "--model", model], options.work / out)


def default_runs(options: argparse.Namespace) -> None:
    hub.locate(hub.FAST)
    hub.locate(hub.MEANING)
    with tempfile.TemporaryDirectory() as scratch:
        homes = {"This checkout": timing.ROOT}
        if options.against:
            homes[options.against] = timing.checkout(options.against, Path(scratch))
        runs = timing.in_turn(
            homes, options.study, options.repeats or (3 if options.against else 1), Path(scratch)
        )
    print(f"{os.cpu_count()} cores.\n\n{timing.table(runs)}")


def matrix_rates() -> dict[str, Any]:
    """GFLOP/s for one of BERT's feed-forward products, in each arithmetic that the models use."""
    import torch

    from faintpraise.scoring import hardware

    x = torch.randn(2048, 768)
    layer = torch.nn.Linear(768, 3072)
    half = x.bfloat16(), layer.weight.bfloat16()
    small = x.to(torch.int8), layer.weight.to(torch.int8).t()
    products = {"float32": lambda: layer(x)}
    if hardware.processor_has("avx512_bf16"):
        products["bfloat16"] = lambda: torch.nn.functional.linear(*half)
    if hardware.processor_has("avx512_vnni"):
        products["int8"] = lambda: torch._int_mm(*small)
    rates = {}
    with torch.no_grad():
        for name, product in products.items():
            ends = [(product(), time.perf_counter())[1] for _ in range(16)]
            rates[name] = round(2 * 2048 * 768 * 3072 / float(np.median(np.diff(ends))) / 1e9)
    return rates


def audit_time(options: argparse.Namespace) -> dict[str, Any]:
    """One comparison on a simulated table of the same size, with an assessor for every ten rows."""
    rows = len(rows_of(options.work))
    table = simulate.scores(rows=rows, subjects=rows // 4, assessors=rows // 10)
    started = time.perf_counter()
    compare(
        table,
        rating="rating",
        prediction="prediction",
        group="group",
        subject="subject",
        assessor="assessor",
    )
    return {"seconds": time.perf_counter() - started, "assessors": table["assessor"].nunique()}


def training(options: argparse.Namespace, stock: bool) -> dict[str, Any]:
    """Seconds per step, over the first batches of a shuffled training split but the very first."""
    table = rows_of(options.work)
    fold = paper_fold(table, options)
    rows = np.random.default_rng(0).permutation(fold.train)
    if not (stock and options.whole):
        rows = rows[: BATCH * (options.steps + 1)]
    ends = (_stock_steps if stock else _our_steps)(table, rows, fold.test, options)
    step = float(np.diff(ends).mean())
    seconds = step * EPOCHS * len(fold.train) / BATCH
    return {"step": step, "seconds": seconds, "peak": own_peak_gb()}


def paper_fold(table: pd.DataFrame, options: argparse.Namespace) -> Any:
    results = json.loads((options.work / "ngram" / "report" / "results.json").read_text("utf-8"))
    groups = list(results["sample"]["references"])[: len(results["data"]["groups"])]
    (fold,) = plan(
        table[groups], table["subject"].to_numpy(), "paper", None, results["run"]["seed"]
    )
    return fold


def _stock_steps(
    table: pd.DataFrame, rows: np.ndarray, test: np.ndarray, options: argparse.Namespace
) -> list[float]:
    import transformers

    folder = hub.locate(options.encoder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder, num_labels=1)
    model.classifier.bias.data.fill_(table["rating"].mean())
    ends: list[float] = []

    def examples(chosen: np.ndarray) -> list[dict[str, Any]]:
        pairs = table.iloc[chosen][["masked", "rating"]].itertuples(index=False)
        return [
            {**tokenizer(text, truncation=True, max_length=512), "labels": float(y)}
            for text, y in pairs
        ]

    class Clock(transformers.TrainerCallback):
        def on_step_end(self, *_: Any, **__: Any) -> None:
            ends.append(time.perf_counter())

    arguments = transformers.TrainingArguments(
        str(options.work / "stock"),
        per_device_train_batch_size=BATCH,
        num_train_epochs=EPOCHS if options.whole else 1,
        learning_rate=5e-6,
        adam_epsilon=1e-8,
        weight_decay=1e-10,
        lr_scheduler_type="constant",
        train_sampling_strategy="random" if options.whole else "sequential",
        save_strategy="no",
        report_to="none",
    )
    trainer = transformers.Trainer(
        model,
        arguments,
        train_dataset=examples(rows),
        processing_class=tokenizer,
        callbacks=[Clock()],
    )
    trainer.train()
    if options.whole:
        np.save(options.work / "stock.npy", trainer.predict(examples(test)).predictions[:, 0])
    return ends


def _our_steps(
    table: pd.DataFrame, rows: np.ndarray, test: np.ndarray, options: argparse.Namespace
) -> list[float]:
    from faintpraise.scoring import finetune, hardware
    from faintpraise.scoring.batches import load, tokenize

    tokenizer, encoder = load(hub.locate(options.encoder))
    model = finetune.Regressor(encoder, table["rating"].mean()).train()
    scaler = hardware.loss_scaler()
    ends = []
    for start in range(0, len(rows), BATCH):
        batch = table.iloc[rows[start : start + BATCH]]
        comments = tokenize(tokenizer, list(batch["masked"]))
        ratings = hardware.floats(batch["rating"].to_numpy())
        model.zero_grad()
        model.accumulate(comments, ratings, ratings.new_zeros(len(batch), 0), scaler)
        scaler.step(model.optimiser)
        scaler.update()
        ends.append(time.perf_counter())
    return ends


def accuracy(options: argparse.Namespace, model: str) -> list[str]:
    """r on all held-out rows, among ratings from --top up, and on the paper split's test rows."""
    table = rows_of(options.work, "ngram" if model == "stock" else model)
    test = paper_fold(table, options).test
    if model == "stock":
        table["prediction"] = pd.Series(np.load(options.work / "stock.npy"), table.index[test])
    parts = table, table[table["rating"] >= options.top], table.iloc[test]
    return [f"{part['rating'].corr(part['prediction']):.3f}" for part in parts]


MEASUREMENTS: dict[str, Any] = {
    "ngram": lambda options: whole_run(options, "ngram", "ngram"),
    "fast": lambda options: whole_run(options, "fast", "fast"),
    "rerun": lambda options: whole_run(options, "fast", "fast"),
    "paper": lambda options: whole_run(options, "paper", "paper"),
    "stock": lambda options: training(options, stock=True),
    "ours": lambda options: training(options, stock=False),
    "audit": audit_time,
    "matrix": lambda options: matrix_rates(),
}
LABELS = {
    "stock": "Stock Trainer, training alone, scaled to 3 epochs",
    "ours": "`paper`, training alone, scaled to 3 epochs",
    "paper": "`paper`, whole run",
    "fast": "`fast`, whole run",
    "rerun": "`fast`, unchanged rerun",
    "ngram": "`ngram`, whole run",
}


def print_table(options: argparse.Namespace, found: dict[str, Any]) -> None:
    rows = len(rows_of(options.work))
    print(f"{rows:,} rows, {os.cpu_count()} cores. GFLOP/s: {found['matrix']}\n")
    scores = f"r | r, ratings {options.top:g}+ | r, paper's test rows"
    print(f"| Measurement | s per step | Seconds | Times faster | Peak GB | {scores} |")
    print("|---" * 8 + "|")

    for name, label in LABELS.items():
        if name not in found:
            continue
        one = found[name]
        step = f"{one['step']:.1f}" if "step" in one else ""
        ratio = f"{found['stock']['seconds'] / one['seconds']:.1f}" if options.steps else ""
        cells = [label, step, f"{one['seconds']:.0f}", ratio, f"{one['peak']:.1f}"]
        is_scored = name in ("paper", "fast", "ngram") or (name == "stock" and options.whole)
        cells += accuracy(options, name) if is_scored else [""] * 3
        print("|", " | ".join(cells), "|")

    audit = found["audit"]
    print(
        f"\nThe audit, with {audit['assessors']:,} simulated assessors: {audit['seconds']:.2f} s."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--default", action="store_true", help="time only the default run")
    parser.add_argument(
        "--against", metavar="COMMIT", help="time it in turn with a commit's, or a checkout's"
    )
    parser.add_argument(
        "--repeats", type=int, help="runs of each: 3 with --against, 1 with --default"
    )
    parser.add_argument(
        "--steps", type=int, default=10, help="training steps to time; 0 skips them"
    )
    parser.add_argument(
        "--whole", action="store_true", help="also train the stock recipe and `paper` to the end"
    )
    parser.add_argument(
        "--top", type=float, default=4, help="the lowest rating that counts as praise"
    )
    parser.add_argument("--encoder", default=hub.PAPER, help="the encoder whose steps are timed")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, help=argparse.SUPPRESS)
    options, study = parser.parse_known_args()
    options.study = study
    if options.default or options.against:
        default_runs(options)
        return
    if options.measure:
        (options.work / "measured.json").write_text(
            json.dumps(MEASUREMENTS[options.measure](options))
        )
        return

    for encoder in (hub.FAST, hub.MEANING, options.encoder):
        hub.locate(encoder)
    skipped = [] if options.whole else ["paper"]
    if not options.steps:
        skipped += ["stock", "ours"]

    with tempfile.TemporaryDirectory() as scratch:
        options.work = Path(scratch)
        command = [sys.executable, __file__, *sys.argv[1:], "--work", scratch]
        found = {}
        for name in MEASUREMENTS:
            if name not in skipped:
                subprocess.run([*command, "--measure", name], check=True, stdout=sys.stderr)
                found[name] = json.loads((options.work / "measured.json").read_text())
        print_table(options, found)


if __name__ == "__main__":
    main()
