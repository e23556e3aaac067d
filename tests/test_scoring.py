import errno
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from safetensors.torch import load_file
from sklearn.linear_model import Ridge

from faintpraise import InputError, mask, scoring
from faintpraise.measures.sentences import split
from faintpraise.plumbing import hub
from faintpraise.scoring import fast, finetune, group_terms, hardware, linear, plan
from faintpraise.scoring.batches import count_truncated, load, side_by_side, tokenize
from faintpraise.scoring.linear import ridge
from faintpraise.scoring.meaning import encoder_in, meanings
from faintpraise.scoring.task import Fold, Reading, Task
from faintpraise.simulate.comments import LEVELS

FIRST_TWO_FOLDS = ["fold-0.json", "fold-1.json"]
CHOOSE_DEVICE = hardware.device.__wrapped__


@pytest.fixture(autouse=True)
def on_the_processor(monkeypatch):
    monkeypatch.setattr(hardware, "device", lambda: torch.device("cpu"))


def score(texts, *rest, model="fast", **options):
    """`fast` reads with its encoder as it is, which is the tiny one where a test says so."""
    if model == "fast":
        encoder = hub.ENCODERS["fast"]
        options["reading"] = Reading(
            encoder, list(map(split, texts)), lambda some, states: meanings(some, encoder, states)
        )
    return scoring.score(texts, *rest, model=model, **options)


def arguments(export):
    texts = mask(export["comment"], names=export["student_name"])
    ratings = export["rating"].map(LEVELS.index).to_numpy(float)
    return texts, ratings, export[["student_gender"]], export["student_id"].to_numpy()


@pytest.fixture(scope="module")
def data(export):
    return arguments(export)


def test_folds_hold_whole_subjects_out_once_and_balance_groups(data):
    _, _, groups, subjects = data
    folds = plan(groups, subjects, "fast", None, 0)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(400))
    (split,) = plan(groups, subjects, "paper", None, 0)
    assert [len(split.train), len(split.validation), len(split.test)] == pytest.approx(
        [280, 60, 60], abs=4
    )
    women = (groups["student_gender"] == "F").to_numpy()
    for fold in [*folds, split]:
        assert (
            sum(len(set(subjects[part])) for part in (fold.train, fold.validation, fold.test)) == 80
        )
        assert women[fold.test].mean() == pytest.approx(women.mean(), abs=0.03)


def test_ridge_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    x, y, terms = random.normal(size=(80, 20)), random.normal(size=80), random.normal(size=(80, 1))
    weights, intercept = ridge(x, y, terms)
    expected = Ridge(1).fit(np.column_stack([x, 1e4 * terms]), y)
    assert [*weights, intercept] == pytest.approx(
        [*expected.coef_[:-1], expected.intercept_], abs=1e-5
    )


def test_gradients_equal_those_of_the_stock_model_on_a_padded_batch(data, tiny, monkeypatch):
    monkeypatch.setattr(finetune, "_TOKENS_AT_ONCE", 900)
    tokenizer, encoder = load(tiny)
    ours = finetune.Regressor(encoder, 1.5).eval()
    stock = transformers.AutoModelForSequenceClassification.from_pretrained(
        tiny, num_labels=1
    ).eval()
    stock.classifier.load_state_dict(ours.head.state_dict())
    texts, y = data[0][:32], torch.tensor(data[1][:32], dtype=torch.float32)
    loss = stock(**tokenizer(texts, padding=True, return_tensors="pt"), labels=y).loss
    loss.backward()
    found = ours.accumulate(
        tokenize(tokenizer, texts), y, torch.zeros(32, 0), hardware.loss_scaler()
    )
    assert found == pytest.approx(loss.item(), rel=1e-5)
    for (name, mine), theirs in zip(
        encoder.named_parameters(), stock.bert.parameters(), strict=True
    ):
        gradient = torch.zeros_like(mine) if mine.grad is None else mine.grad
        torch.testing.assert_close(gradient, theirs.grad, atol=2e-6, rtol=1e-3, msg=name)


@pytest.mark.parametrize("kind", ["distilbert", "roberta"])
def test_other_architectures_give_their_own_first_position(kind):
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=50, hidden_size=24, num_hidden_layers=2, num_attention_heads=2
    )
    model = finetune.Regressor(transformers.AutoModel.from_config(config), 0).eval()
    comments = [torch.randint(3, 50, (length,)) for length in (4, 9)]
    outputs = [model.encoder(one[None]) for one in comments]
    firsts = [
        one.pooler_output if kind == "roberta" else one.last_hidden_state[:, 0] for one in outputs
    ]
    torch.testing.assert_close(model(comments), model.head(torch.cat(firsts))[:, 0])


def test_a_regressor_starts_from_the_saved_weights(tiny):
    saved = load_file(tiny / "model.safetensors")["bert.encoder.layer.1.output.dense.weight"]
    assert torch.equal(
        finetune.Regressor(hub.load(tiny)[1], 0).encoder.encoder.layer[1].output.dense.weight, saved
    )


def test_the_best_epoch_is_restored(data, tiny, tmp_path, monkeypatch):
    fold, seen = plan(*data[2:], "paper", None, 0)[0], []

    def scripted(self, model, _):
        seen.append(self._predict(model, fold.test).tolist())
        return [0.9, 0.5, 0.7][len(seen) - 1]

    monkeypatch.setattr(finetune.FineTuner, "_validation_loss", scripted)
    fitted = finetune.FineTuner(Task(data[0], data[1], np.empty((400, 0)), 0), tiny, tmp_path)(fold)
    assert (fitted.best_epoch, len(fitted.curve)) == (2, 3)
    assert fitted.predictions == seen[1] != seen[2]


def count_calls(monkeypatch, owner, method):
    original, calls = getattr(owner, method), []

    def counted(*given):
        calls.append(given)
        return original(*given)

    monkeypatch.setattr(owner, method, counted)
    return calls


def stop_write(patch, name, occasion, error):
    """Make one write of a stored file stop half way."""
    chmod, writes = Path.chmod, []

    def stopping(draft, mode):
        if draft.name.endswith(name):
            writes.append(draft)
            if len(writes) == occasion:
                os.truncate(draft, draft.stat().st_size // 2)
                raise error
        chmod(draft, mode)

    patch.setattr(Path, "chmod", stopping)


@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()]
)
def test_a_stopped_write_leaves_the_finished_folds_and_nothing_else(
    data, tiny, tmp_path, monkeypatch, error
):
    options = {"model": "fast", "folds": 3, "epochs": 1}
    whole = score(*data, cache=tmp_path / "whole", **options)
    with monkeypatch.context() as patch, pytest.raises(type(error)):
        stop_write(patch, "fold-2.json", 1, error)
        score(*data, cache=tmp_path / "cut", **options)
    left = tmp_path / "cut" / whole.workspace
    assert sorted(path.name for path in left.iterdir()) == FIRST_TWO_FOLDS
    for name in FIRST_TWO_FOLDS:
        assert (left / name).read_bytes() == (
            tmp_path / "whole" / whole.workspace / name
        ).read_bytes()

    fits = count_calls(monkeypatch, fast.FastScorer, "__call__")
    np.testing.assert_array_equal(
        score(*data, cache=tmp_path / "cut", **options).predictions, whole.predictions
    )
    assert [fold.number for _, fold in fits] == [2]
    assert np.isfinite(whole.predictions).all()


def test_a_full_disk_leaves_the_last_whole_checkpoint(data, tiny, tmp_path, monkeypatch):
    falling = iter(range(9, 0, -1))  # Only an epoch that improves is saved.
    monkeypatch.setattr(finetune.FineTuner, "_validation_loss", lambda *_: next(falling))
    options = {"model": "paper", "epochs": 2}
    whole = score(*data, cache=tmp_path / "whole", **options)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        stop_write(
            patch, "checkpoint-0.safetensors", 2, OSError(errno.ENOSPC, "No space left on device")
        )
        score(*data, cache=tmp_path / "cut", **options)
    assert [path.name for path in (tmp_path / "cut" / whole.workspace).iterdir()] == [
        "checkpoint-0.safetensors"
    ]

    epochs = count_calls(monkeypatch, finetune.FineTuner, "_train_epoch")
    np.testing.assert_array_equal(
        score(*data, cache=tmp_path / "cut", **options).predictions, whole.predictions
    )
    assert [given[-1] for given in epochs] == [2]
    assert np.isfinite(whole.predictions).sum() == pytest.approx(60, abs=4)


@pytest.mark.parametrize("model", ["ngram", "fast", "a folder"])
def test_a_held_out_rating_cannot_move_its_own_prediction(data, tiny, tmp_path, model):
    model = str(tiny) if model == "a folder" else model
    held = plan(*data[2:], model, 2, 0)[0].test
    flipped = data[1].copy()
    flipped[held] = 3 - flipped[held]
    first, second = (
        score(data[0], y, *data[2:], cache=tmp_path, model=model, folds=2, epochs=1).predictions
        for y in (data[1], flipped)
    )
    np.testing.assert_array_equal(first[held], second[held])
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("model", ["ngram", "fast"])
def test_the_group_term_keeps_a_leak_from_absorbing_the_gap(tmp_path, model):
    random = np.random.default_rng(0)
    group, praised = random.random((2, 1200)) < 0.5
    leaks = random.random(1200) < 0.1 + 0.8 * group
    texts = np.char.add(
        np.where(praised, "superb work.", "poor work."), np.where(leaks, " wore a lanyard.", "")
    )
    ratings = 1.0 * praised + group + random.integers(2, size=1200)

    def credit_for_the_leak(known):
        rows = list(map(str, texts)), ratings, pd.DataFrame({"group": known}), np.arange(1200)
        found = score(*rows, cache=tmp_path, model=model, folds=2, epochs=3).predictions
        return np.linalg.lstsq(np.column_stack([leaks, praised, np.ones(1200)]), found)[0][0]

    assert credit_for_the_leak(np.zeros(1200)) == pytest.approx(0.8, abs=0.15)
    assert credit_for_the_leak(group) == pytest.approx(0, abs=0.1)


def test_a_whole_encoder_counts_the_comments_that_it_cuts(tiny):
    tokenizer, _ = load(tiny)
    texts = ["good", "long " * 600, "long " * 510]
    assert count_truncated(tokenizer, texts, map(len, tokenize(tokenizer, texts))) == 1


def test_the_default_model_reads_the_end_of_a_long_text(tmp_path):
    ratings = np.arange(120) % 2.0
    ends = ["they did superb work. " if one else "they did poor work. " for one in ratings]
    texts = ["they came to the shift. " * 110 + end * 10 for end in ends]
    texts[0] = "10/10"
    rows = texts, ratings, pd.DataFrame({"group": np.zeros(120)}), np.arange(120)
    found = score(*rows, cache=tmp_path, folds=2)
    assert found.truncated == 0
    assert np.corrcoef(found.predictions, ratings)[0, 1] > 0.9
    # These errors are the network's own, before it is blended with `ngram`. Guessing gives 0.25.
    assert max(curve["validation"] for curve in found.curves if curve["kept"]) < 0.05


def test_pickles_and_remote_code_are_refused(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "model")
    config = {
        "model_type": "own",
        "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"},
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="own code"):
        hub.load(folder)
    assert not (tmp_path / "ran").exists()
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="Pickled"):
        hub.locate(str(folder))


@pytest.mark.parametrize("ratings", [[1, 2, 2, 5], [0.1 * i**2 for i in range(50)], [3, 3]])
def test_the_steps_of_any_scale_add_up_to_the_rating(ratings):
    y = torch.tensor(ratings, dtype=torch.float32)
    model = fast.TopModel(32, y, terms=0, seed=0)
    assert len(model.rises) <= 10
    torch.testing.assert_close(model.expected(model.climbed(y).logit()), y)
    assert model.expected(model.head.bias).item() == pytest.approx(y.mean().item(), rel=1e-3)


def test_int8_and_bfloat16_give_much_the_same_predictions(data, tiny, tmp_path, monkeypatch):
    found = []
    here = [feature for feature in ("avx2", "avx512_vnni") if hardware.processor_has(feature)]
    for number, features in enumerate([[], ["avx512_bf16"], here[:1], ["avx512_bf16", *here]]):
        monkeypatch.setattr(hardware, "processor_has", features.__contains__)
        encoder_in.cache_clear()
        found.append(score(*data, cache=tmp_path / str(number), folds=2, epochs=1).predictions)
    encoder_in.cache_clear()
    assert 0.98 < np.corrcoef(found)[0, 1:].min() < 1 - 1e-9


@pytest.mark.parametrize("damage", ["half", "", "\0\0\0", "[]", "{}", '{"predictions": [1.0]}'])
def test_a_damaged_fold_is_fitted_again_and_the_others_are_kept(
    data, tmp_path, monkeypatch, damage
):
    whole = score(*data, cache=tmp_path, model="ngram")
    saved = tmp_path / whole.workspace / "fold-2.json"
    text = saved.read_text()
    saved.write_text(text[: len(text) // 2] if damage == "half" else damage)
    fits = count_calls(monkeypatch, linear.NgramScorer, "__call__")
    np.testing.assert_array_equal(
        score(*data, cache=tmp_path, model="ngram").predictions, whole.predictions
    )
    assert [fold.number for _, fold in fits] == [2]
    assert saved.read_text() == text


@pytest.mark.parametrize("kept", [0, 0.5])
def test_training_starts_again_from_a_truncated_checkpoint(data, tiny, tmp_path, kept):
    fold = Fold(0, np.arange(32), np.arange(32, 40), np.arange(40, 48))
    tuner = finetune.FineTuner(
        Task(data[0][:48], data[1][:48], np.empty((48, 0)), 0), tiny, tmp_path, max_epochs=1
    )
    whole = tuner(fold)
    checkpoint = tmp_path / "checkpoint-0.safetensors"
    os.truncate(checkpoint, int(checkpoint.stat().st_size * kept))
    assert tuner(fold) == whole


@pytest.mark.parametrize(
    ("unknown", "kind"),
    [(None, object), (np.nan, object), (pd.NA, "string"), (np.nan, "category"), (None, None)],
)
def test_unknown_is_a_level_of_its_own_however_pandas_spells_it(unknown, kind):
    race = pd.Series(["white", "black", unknown, unknown] * 25, dtype=kind)
    groups = pd.DataFrame({0: ["F"] * 50 + ["M"] * 50, "race": race})
    expected = np.column_stack([[0] * 50 + [1] * 50, [1, 0, 0, 0] * 25, [0, 0, 1, 1] * 25])
    np.testing.assert_allclose(group_terms(groups), expected - expected.mean(0))

    spelled = groups.assign(race=["white", "black", "z", "z"] * 25)
    folds, same = (plan(table, np.arange(100), "fast", None, 0) for table in (groups, spelled))
    assert [fold.test.tolist() for fold in folds] == [fold.test.tolist() for fold in same]


def test_the_private_torch_operations_compute_a_linear_layer():
    if not hardware.processor_has("avx2"):
        pytest.skip("Without oneDNN and AVX2, these operations are never called")
    torch.manual_seed(0)
    layer, tokens = torch.nn.Linear(32, 16), torch.randn(80, 32)
    torch.testing.assert_close(hardware.Int8Linear(layer)(tokens), layer(tokens), atol=0.05, rtol=0)


def test_int8_does_not_overflow_on_a_processor_without_vnni():
    if not hardware.processor_has("avx2"):
        pytest.skip("Without oneDNN and AVX2, int8 is never used")
    code = """
import torch
from faintpraise.scoring import hardware
hardware.processor_has = "avx2".__eq__
layer = torch.nn.Linear(64, 32)
torch.nn.init.ones_(layer.weight)
torch.nn.init.zeros_(layer.bias)
print(hardware.Int8Linear(layer)(torch.tensor([[0.0] + [1.0] * 63] * 80)).min().item())
"""
    total = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    )
    assert float(total) == pytest.approx(63, rel=0.01)


@pytest.fixture
def threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


def test_work_side_by_side_overlaps_keeps_its_order_and_gives_the_threads_back(threads):
    both, begun = threading.Barrier(2, timeout=30), []

    def work(item):
        begun.append(item)
        if item < 2:
            both.wait()
        return 1 / (20 - item), torch.get_num_threads()

    threads(2)
    results = side_by_side(work, range(1000))
    assert [next(results) for _ in range(20)] == [(1 / (20 - item), 1) for item in range(20)]
    with pytest.raises(ZeroDivisionError):
        next(results)
    assert len(begun) < 30
    assert torch.get_num_threads() == 2


def test_fits_side_by_side_give_what_they_give_in_turn(data, tiny, tmp_path, threads):
    found = []
    for count in (1, 2):
        threads(count)
        found.append(score(*data, cache=tmp_path / str(count), folds=2, epochs=1).predictions)
    np.testing.assert_allclose(*found, atol=1e-6)


@pytest.mark.parametrize(("works", "expected"), [(True, "cuda"), (False, "cpu")])
def test_a_gpu_is_used_only_if_it_can_compute(monkeypatch, capsys, works, expected):
    def ones(*shape, device):
        if not works:
            raise RuntimeError(
                "CUDA error: no kernel image is available for execution on the device"
            )
        return torch.full(shape, 1.0)

    monkeypatch.delenv("FAINTPRAISE_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    assert CHOOSE_DEVICE().type == expected
    assert ("cannot use the GPU" in capsys.readouterr().err) is not works


def test_mps_is_used_only_when_it_is_asked_for(monkeypatch):
    monkeypatch.delenv("FAINTPRAISE_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda *shape, device: torch.full(shape, 1.0))
    assert CHOOSE_DEVICE().type == "cpu"
    monkeypatch.setenv("FAINTPRAISE_DEVICE", "mps")
    assert CHOOSE_DEVICE().type == "mps"
