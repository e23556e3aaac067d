"""Fine-tune every layer of an encoder, with the optimiser settings of Liu et al. (2022)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from faintpraise.plumbing.atomic import replacing
from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.batches import (
    Comments,
    by_length,
    count_truncated,
    lengths_of,
    load,
    pad,
    tokenize,
)
from faintpraise.scoring.blocks import blocks_of, embed
from faintpraise.scoring.task import Fitted, Fold, Task

BATCH = 32
LEARNING_RATE = 5e-6
EPSILON = 1e-8
WEIGHT_DECAY = 1e-10
TERM_RATE = 1e-2  # The group terms start at 0 and must be free to reach a whole rating point.
MAX_EPOCHS = 10

_TOKENS_AT_ONCE = 4096
_TOKENS_TO_PREDICT = 2048


class Regressor(nn.Module):
    """An encoder with a linear layer on its first position (after the pooler, where it has one).

    Attributes:
        terms: What each of the groups' columns adds to a prediction, in training only.
        optimiser: Adam, for all of these weights.
    """

    def __init__(self, encoder: Any, mean_rating: float, terms: int = 0) -> None:
        super().__init__()
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Linear(encoder.config.hidden_size, 1)
        nn.init.normal_(self.head.weight, std=0.02)
        nn.init.constant_(self.head.bias, mean_rating)
        self.terms = nn.Parameter(torch.zeros(terms))
        self.to(hardware.device())

        rates = [
            {"params": [*encoder.parameters(), *self.head.parameters()]},
            {"params": self.terms, "lr": TERM_RATE},
        ]
        self.optimiser = torch.optim.Adam(
            rates, LEARNING_RATE, eps=EPSILON, weight_decay=WEIGHT_DECAY, fused=True
        )

    def forward(self, comments: Comments) -> Tensor:
        """Predict from the comments alone, without the groups.

        Args:
            comments: The ids of each comment's tokens.

        Returns:
            A rating for each.
        """
        with hardware.mixed_precision(on_cpu=False):
            first = self._first_position(comments)
        return self.head(self.dropout(first.float()))[:, 0]

    def _first_position(self, comments: Comments) -> Tensor:
        """For BERT on a processor, `blocks` gives the same result in about half the time."""
        encoder = self.encoder
        blocks = blocks_of(encoder)
        if not blocks or hardware.device().type != "cpu":
            ids, real = pad(comments, getattr(encoder.config, "pad_token_id", 0) or 0)
            output = encoder(input_ids=ids, attention_mask=real)
            return output.get("pooler_output", output.last_hidden_state[:, 0])

        tokens, lengths = embed(encoder, comments)
        for block in blocks[:-1]:
            tokens = block.packed(tokens, lengths)
        first = blocks[-1].first(*pad(tokens.split(lengths)))
        return encoder.pooler(first[:, None])

    def accumulate(self, comments: Comments, ratings: Tensor, terms: Tensor, scaler: Any) -> float:
        """Add one batch's gradient. A batch of long comments goes through in pieces.

        Args:
            comments: The ids of each comment's tokens.
            ratings: Their true ratings.
            terms: Their groups, as centred columns.
            scaler: From `hardware.loss_scaler`.

        Returns:
            The batch's mean squared error.
        """
        total = 0.0
        for piece in by_length(lengths_of(comments), _TOKENS_AT_ONCE):
            predicted = self(comments[piece]) + terms[piece] @ self.terms
            loss = (predicted - ratings[piece]).square().sum() / len(comments)
            scaler.scale(loss).backward()
            total += loss.item()
        return total


@dataclass
class FineTuner:
    """Trains until the validation loss first fails to fall, then restores the best epoch.

    Attributes:
        task: The comments and their ratings.
        folder: Where the pretrained encoder is.
        workspace: Where each improving epoch is saved. A later call resumes from there, unless
            the file is damaged.
        max_epochs: When to stop in any case.
    """

    task: Task
    folder: Path
    workspace: Path
    max_epochs: int = MAX_EPOCHS

    def __call__(self, fold: Fold) -> Fitted:
        task = self.task
        hardware.seed_everything(task.seed + fold.number)
        tokenizer, encoder = load(self.folder)
        self.comments = tokenize(tokenizer, task.texts)
        self.ratings = hardware.floats(task.ratings)
        self.terms = hardware.floats(task.terms)
        model = Regressor(encoder, task.ratings[fold.train].mean(), task.terms.shape[1])

        checkpoint = self.workspace / f"checkpoint-{fold.number}.safetensors"
        curve = _resume(checkpoint, model)
        for epoch in range(len(curve) + 1, self.max_epochs + 1):
            train = self._train_epoch(model, fold, epoch)
            validation = self._validation_loss(model, fold)
            has_improved = not curve or validation < curve[-1][1]
            curve.append([train, validation])
            if not has_improved:
                break
            _save(checkpoint, _training_state(model, curve))

        best_epoch = len(_resume(checkpoint, model))
        _save(self.workspace / f"model-{fold.number}.safetensors", model.state_dict())
        truncated = count_truncated(tokenizer, task.texts, lengths_of(self.comments))
        return Fitted(self._predict(model, fold.test).tolist(), curve, truncated, best_epoch)

    def _train_epoch(self, model: Regressor, fold: Fold, epoch: int) -> float:
        """Each epoch has its own seed, so that a resumed run gives the same result."""
        random = np.random.default_rng([self.task.seed, fold.number, epoch])
        hardware.seed_everything(int(random.integers(2**31)))
        order = random.permutation(fold.train)
        batches = np.split(order, range(BATCH, len(order), BATCH))
        scaler = hardware.loss_scaler()

        total = 0.0
        model.train()
        for rows in progress(batches, f"Fold {fold.number + 1}, epoch {epoch}"):
            model.zero_grad()
            loss = model.accumulate(
                self.comments[rows], self.ratings[rows], self.terms[rows], scaler
            )
            scaler.step(model.optimiser)
            scaler.update()
            total += len(rows) * loss
        return total / len(order)

    def _validation_loss(self, model: Regressor, fold: Fold) -> float:
        rows = fold.validation
        fitted = self._predict(model, rows) + self.terms[rows] @ model.terms
        return (fitted - self.ratings[rows]).square().mean().item()

    @torch.no_grad()
    def _predict(self, model: Regressor, rows: np.ndarray) -> Tensor:
        model.eval()
        predictions = self.ratings.new_empty(len(rows))
        for piece in by_length(lengths_of(self.comments[rows]), _TOKENS_TO_PREDICT):
            predictions[piece] = model(self.comments[rows[piece]])
        return predictions


def _save(file: Path, tensors: dict[str, Tensor]) -> None:
    tensors = {name: tensor.contiguous().cpu() for name, tensor in tensors.items()}
    with replacing(file) as path:
        save_file(tensors, path)


def _training_state(model: Regressor, curve: list) -> dict[str, Tensor]:
    """The weights, the curve, and what Adam remembers, under names such as "head.bias/exp_avg"."""
    state = model.state_dict()
    state["curve"] = torch.tensor(curve, dtype=torch.float64)
    for name, weights in model.named_parameters():
        for moment, tensor in model.optimiser.state[weights].items():
            state[f"{name}/{moment}"] = tensor
    return state


def _resume(checkpoint: Path, model: Regressor) -> list:
    """Load a checkpoint, and return its curve. That is empty if the file is missing or damaged."""
    try:
        # Loading checks the file's length against its header.
        state = load_file(checkpoint)
    except (FileNotFoundError, SafetensorError):
        return []

    model.load_state_dict(state, strict=False)
    for key, tensor in state.items():
        name, _, moment = key.partition("/")
        if moment:
            moments = model.optimiser.state[model.get_parameter(name)]
            moments[moment] = tensor.to(hardware.device(), copy=True)
    return state["curve"].tolist()
