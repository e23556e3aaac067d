"""Fine-tune every layer of an encoder, with the optimiser settings of Liu et al. (2022)."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from faintpraise.plumbing import hub
from faintpraise.plumbing.atomic import replacing
from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.blocks import blocks_of, embed, pad, tokenize
from faintpraise.scoring.task import Fitted, Fold, Task

BATCH = 32
LEARNING_RATE, EPSILON, WEIGHT_DECAY = 5e-6, 1e-8, 1e-10
TERM_RATE = 1e-2  # The group terms start at 0 and must be free to reach a whole rating point.
MAX_EPOCHS = 10
_TOKENS_AT_ONCE = 4096


class Regressor(nn.Module):
    """An encoder with a linear layer on its first position (after the pooler, where it has one)."""

    def __init__(self, encoder: Any, mean_rating: float, terms: int = 0) -> None:
        super().__init__()
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Linear(encoder.config.hidden_size, 1)
        nn.init.normal_(self.head.weight, std=0.02)
        nn.init.constant_(self.head.bias, mean_rating)
        self.terms = nn.Parameter(torch.zeros(terms))

    def forward(self, comments: list[Tensor]) -> Tensor:
        blocks = [block.train(self.training) for block in blocks_of(self.encoder)]
        if blocks and hardware.device().type == "cpu":
            lengths = [len(comment) for comment in comments]
            tokens = embed(self.encoder, comments)
            for block in blocks[:-1]:
                tokens = block.packed(tokens, lengths)
            first = blocks[-1].first(*pad(list(tokens.split(lengths))))
            if getattr(self.encoder, "pooler", None) is not None:
                first = self.encoder.pooler(first[:, None])
        else:
            ids, real = pad(comments, getattr(self.encoder.config, "pad_token_id", 0) or 0)
            output = self.encoder(input_ids=ids, attention_mask=real)
            pooled = getattr(output, "pooler_output", None)
            first = output.last_hidden_state[:, 0] if pooled is None else pooled
        with torch.autocast(first.device.type, enabled=False):
            return self.head(self.dropout(first.float()))[:, 0]


def accumulate(
    model: Regressor, comments: list[Tensor], ratings: Tensor, terms: Tensor, scaler: Any
) -> float:
    """Add one batch's gradient of the mean squared error. A batch of long comments goes through in pieces."""
    total = 0.0
    for piece in hardware.by_length([len(comment) for comment in comments], _TOKENS_AT_ONCE):
        with hardware.mixed_precision(on_cpu=False):
            predicted = model([comments[i] for i in piece])
        loss = (predicted + terms[piece] @ model.terms - ratings[piece]).square().sum() / len(
            comments
        )
        scaler.scale(loss).backward()
        total += loss.item()
    return total


def optimiser_for(model: Regressor) -> Any:
    weights = [parameter for parameter in model.parameters() if parameter is not model.terms]
    groups = [{"params": weights}, {"params": [model.terms], "lr": TERM_RATE}]
    return torch.optim.Adam(
        groups, lr=LEARNING_RATE, eps=EPSILON, weight_decay=WEIGHT_DECAY, fused=True
    )


@dataclass
class FineTuner:
    """Trains until the validation loss first fails to fall, then restores the best epoch.

    Each improving epoch is saved under `workspace`, and a later call resumes from it unless it is damaged.
    """

    task: Task
    folder: Path
    workspace: Path
    max_epochs: int = MAX_EPOCHS

    def __call__(self, fold: Fold) -> Fitted:
        hardware.seed_everything(self.task.seed + fold.number)
        tokenizer, encoder = hub.load(self.folder)
        self.comments, truncated = tokenize(tokenizer, encoder, self.task.texts, hardware.device())
        self.ratings = torch.tensor(
            self.task.ratings, dtype=torch.float32, device=hardware.device()
        )
        self.terms = torch.tensor(self.task.terms, dtype=torch.float32, device=hardware.device())
        model = Regressor(encoder, self.task.ratings[fold.train].mean(), self.terms.shape[1]).to(
            hardware.device()
        )
        optimiser = optimiser_for(model)
        checkpoint = self.workspace / f"checkpoint-{fold.number}.safetensors"
        curve = _resume(checkpoint, model, optimiser) if _is_whole(checkpoint) else []
        best = len(curve)
        while len(curve) == best < self.max_epochs:
            training = self.train_epoch(model, optimiser, fold, best + 1)
            curve.append(
                {
                    "epoch": best + 1,
                    "train": training,
                    "validation": self.validation_loss(model, fold),
                }
            )
            if best == 0 or curve[-1]["validation"] < curve[-2]["validation"]:
                best += 1
                _save(checkpoint, model, optimiser, curve)
        _resume(checkpoint, model, optimiser)
        with replacing(self.workspace / f"model-{fold.number}.safetensors") as path:
            save_file(_weights(model), path)
        return Fitted(self.predict(model, fold.test).tolist(), curve, truncated, best)

    def train_epoch(self, model: Regressor, optimiser: Any, fold: Fold, epoch: int) -> float:
        random = np.random.default_rng([self.task.seed, fold.number, epoch])
        hardware.seed_everything(int(random.integers(2**31)))
        order, total, scaler = random.permutation(fold.train), 0.0, hardware.loss_scaler()
        model.train()
        for start in progress(
            range(0, len(order), BATCH), f"Fold {fold.number + 1}, epoch {epoch}"
        ):
            rows = order[start : start + BATCH]
            optimiser.zero_grad()
            batch = [self.comments[i] for i in rows]
            total += len(rows) * accumulate(
                model, batch, self.ratings[rows], self.terms[rows], scaler
            )
            scaler.step(optimiser)
            scaler.update()
        return total / len(order)

    def validation_loss(self, model: Regressor, fold: Fold) -> float:
        rows = fold.validation
        fitted = self.predict(model, rows) + self.terms[rows] @ model.terms.detach()
        return float((fitted - self.ratings[rows]).square().mean())

    def predict(self, model: Regressor, rows: np.ndarray) -> Tensor:
        model.eval()
        predictions = torch.empty(len(rows), device=hardware.device())
        with torch.no_grad(), hardware.mixed_precision(on_cpu=False):
            for piece in hardware.by_length([len(self.comments[i]) for i in rows], 2048):
                predictions[piece] = model([self.comments[i] for i in rows[piece]])
        return predictions


def _weights(model: Regressor) -> dict[str, Tensor]:
    return {name: tensor.contiguous().cpu() for name, tensor in model.state_dict().items()}


def _save(checkpoint: Path, model: Regressor, optimiser: Any, curve: list[Any]) -> None:
    moments = {
        f"adam/{index}/{name}": tensor.contiguous().cpu()
        for index, state in optimiser.state_dict()["state"].items()
        for name, tensor in state.items()
    }
    with replacing(checkpoint) as path:
        save_file(_weights(model) | moments, path, metadata={"curve": json.dumps(curve)})


def _is_whole(checkpoint: Path) -> bool:
    try:
        with safe_open(checkpoint, "pt"):  # This checks the file's length against its header.
            return True
    except (FileNotFoundError, SafetensorError):
        return False


def _resume(checkpoint: Path, model: Regressor, optimiser: Any) -> list[Any]:
    tensors = load_file(checkpoint)
    state: dict[int, dict[str, Tensor]] = {}
    for key in [key for key in tensors if key.startswith("adam/")]:
        _, index, name = key.split("/")
        state.setdefault(int(index), {})[name] = tensors.pop(key).clone()
    model.load_state_dict(tensors)
    optimiser.load_state_dict(
        {"state": state, "param_groups": optimiser.state_dict()["param_groups"]}
    )
    with safe_open(checkpoint, "pt") as saved:
        return json.loads(saved.metadata()["curve"])
