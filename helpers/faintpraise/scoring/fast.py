"""The default model: fine-tune an encoder's top block in each fold, and blend it with the n-gram model.

docs/speed.md says how the settings were chosen. Nothing is tuned on a user's table, and the number of epochs is fixed,
so held-out rows never steer training.
"""

import copy
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from faintpraise.plumbing import hub
from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.blocks import Block, blocks_of, tokenize
from faintpraise.scoring.frozen import Activations
from faintpraise.scoring.linear import NgramScorer
from faintpraise.scoring.task import Fitted, Fold, Task

EPOCHS, BATCH = 5, 64
BLOCK_RATE, HEAD_RATE, TERM_RATE = 1e-3, 3e-3, 1e-1
NGRAM_SHARE = 0.2
TOKEN_DROPOUT = 0.2
STEP_WEIGHT, PRAISE_WEIGHT = 3, 4
_MIN_STEPS = 30  # Per epoch: a small table gets smaller batches.
_MAX_POINTS = 11  # A finer scale is cut at its deciles.
_TWO_MODELS_BELOW = 8000  # Training rows. Averaging two fits steadies a small table's predictions.


class TopModel(nn.Module):
    """The top block, asked one question by the comment's mean token, and a logit for each step up the rating scale.

    The prediction is the expected rating. A logit per step lets "good" against "exceptional" rest on other words
    than "poor" against "good".
    """

    def __init__(self, block: Block, ratings: Tensor, terms: int, seed: int = 0) -> None:
        super().__init__()
        self.block = copy.deepcopy(block)
        self.block.random = torch.Generator(ratings.device).manual_seed(seed)
        points = ratings.unique()
        if len(points) > _MAX_POINTS:
            points = ratings.quantile(
                torch.linspace(0, 1, _MAX_POINTS, device=ratings.device)
            ).unique()
        self.starts, self.rises = points[:-1], points.diff()
        if len(points) == 1:
            self.starts, self.rises = points, torch.full_like(points, 1e-6)
        self.head = nn.Linear(block.mix.out_features, len(self.rises))
        nn.init.zeros_(self.head.weight)
        self.head.bias.data.copy_(self.climbed(ratings).mean(0).logit(1e-3))
        self.terms = nn.Parameter(torch.zeros(terms, 1 + len(self.rises)))

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        states = states.to(hardware.half_type(on_cpu=True) or torch.float32)
        if self.training:
            real[:, 1:] &= (
                torch.rand(real[:, 1:].shape, generator=self.block.random, device=real.device)
                > TOKEN_DROPOUT
            )
        states[:, :1] = (real / real.sum(1, keepdim=True)).to(states.dtype)[:, None] @ states
        with hardware.mixed_precision(on_cpu=True):
            summary = self.block.first(states, real)
        return self.head(summary.float())

    def climbed(self, ratings: Tensor) -> Tensor:
        """How much of each step lies below each rating."""
        return ((ratings[:, None] - self.starts) / self.rises).clamp(0, 1)

    def expected(self, logits: Tensor) -> Tensor:
        return self.starts[0] + logits.sigmoid() @ self.rises

    def loss(self, logits: Tensor, ratings: Tensor, terms: Tensor) -> tuple[Tensor, Tensor]:
        """The loss on standardised ratings, and the squared errors. The groups are added to both of its parts.

        Comments that read better than average weigh more. The weight never looks at the rating, so it adds no bias.
        """
        predicted, shifts = self.expected(logits), terms @ self.terms
        errors = (predicted + shifts[:, 0] - ratings).square()
        shifted = (
            logits + 3 * shifts[:, 1:]
        )  # Logits have further to go, and must get there before the words do.
        steps = functional.binary_cross_entropy_with_logits(shifted, self.climbed(ratings))
        return (
            errors * torch.where(predicted > 0, PRAISE_WEIGHT, 1)
        ).mean() + STEP_WEIGHT * steps, errors.detach()


class TopBlockTuner:
    def __init__(self, task: Task, folder: Path, workspace: Path, epochs: int, folds: int) -> None:
        self.task, self.epochs, self.folds = task, epochs, folds
        tokenizer, encoder = hub.load(folder)
        *lower, self.top = (
            block.eval() for block in blocks_of(encoder.to(hardware.device()).eval())
        )
        self.comment, distinct = pd.factorize(np.array(task.texts, object))
        comments, _ = tokenize(tokenizer, encoder, list(distinct), hardware.device())
        longest = max(map(len, comments))
        suspects = [
            text
            for text, i in zip(task.texts, self.comment, strict=True)
            if len(comments[i]) == longest
        ]
        self.truncated = tokenize(tokenizer, encoder, suspects, "cpu")[1]
        self.activations = Activations(encoder, lower, comments, workspace)
        self.lengths = np.array(self.activations.lengths)[self.comment]
        self.ngram = NgramScorer(task)

    def __call__(self, fold: Fold) -> Fitted:
        rows, ratings = fold.seen, self.task.ratings
        centre, spread = ratings[rows].mean(), ratings[rows].std() or 1.0
        steps = max(-(-len(rows) // BATCH), min(_MIN_STEPS, -(-len(rows) // 8)))
        models = 2 if len(rows) < _TWO_MODELS_BELOW else 1
        with progress(
            None, f"Fold {fold.number + 1} of {self.folds}", models * steps * self.epochs
        ) as bar:
            fit = partial(self._fit, fold, (ratings - centre) / spread, steps, bar)
            fits = list(hardware.side_by_side(fit, range(models)))
        errors, held = (np.mean(part, axis=0) for part in zip(*fits, strict=True))
        held = held * spread + centre
        curve: list[dict[str, float | None]] = [
            {
                "epoch": epoch,
                "train": error * spread**2,
                "validation": np.mean((one - ratings[fold.test]) ** 2),
            }
            for epoch, (error, one) in enumerate(zip(errors, held, strict=True), 1)
        ]
        blend = (1 - NGRAM_SHARE) * held[-1] + NGRAM_SHARE * np.array(self.ngram(fold).predictions)
        return Fitted(blend.tolist(), curve, self.truncated, self.epochs)

    def _fit(
        self, fold: Fold, ratings: np.ndarray, steps: int, bar: Any, number: int
    ) -> tuple[list[float], list[Any]]:
        """Train one model. Returns each epoch's training error and held-out predictions."""
        rows, random = fold.seen, np.random.default_rng([self.task.seed, fold.number, number])
        seed = int(random.integers(2**31))
        hardware.seed_everything(seed)
        y = torch.tensor(ratings, dtype=torch.float32, device=hardware.device())
        terms = torch.tensor(self.task.terms, dtype=torch.float32, device=hardware.device())
        model = TopModel(self.top, y[rows], terms.shape[1], seed).to(hardware.device())
        parts = model.block.parameters(), model.head.parameters(), [model.terms]
        rates = zip(parts, (BLOCK_RATE, HEAD_RATE, TERM_RATE), strict=True)
        optimiser = torch.optim.AdamW(
            [{"params": part, "lr": rate} for part, rate in rates], fused=True
        )
        total, scaler = steps * self.epochs, hardware.loss_scaler()
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda at: min(10 * (at + 1) / total, 1 - at / total)
        )

        errors, held = [0.0] * self.epochs, []
        for epoch in range(self.epochs):
            model.train()
            for batch in np.array_split(random.permutation(rows), steps):
                optimiser.zero_grad()
                loss, squares = model.loss(self._logits(model, batch), y[batch], terms[batch])
                scaler.scale(loss).backward()
                scaler.step(optimiser)
                scaler.update()
                schedule.step()
                errors[epoch] += squares.sum().item() / len(rows)
                bar.update()
            with torch.no_grad():
                held.append(model.expected(self._logits(model.eval(), fold.test)).tolist())
        return errors, held

    def _logits(self, model: TopModel, rows: np.ndarray) -> Tensor:
        """Rows go through in pieces of similar length, so that one long comment does not pad the whole batch."""
        logits = torch.empty(len(rows), len(model.rises), device=hardware.device())
        for piece in hardware.by_length(self.lengths[rows].tolist(), 8192):
            logits[piece] = model(*self.activations.batch(self.comment[rows[piece]]))
        return logits
