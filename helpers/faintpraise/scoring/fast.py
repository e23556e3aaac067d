"""The default model: fine-tune an encoder's top block in each fold, and blend it with `ngram`.

docs/speed.md says how the settings were chosen. Nothing is tuned on a user's table, and the number
of epochs is fixed, so held-out rows never steer training.
"""

import copy
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.batches import by_length, count_truncated, load, side_by_side, tokenize
from faintpraise.scoring.blocks import Block, blocks_of
from faintpraise.scoring.frozen import Activations
from faintpraise.scoring.linear import NgramScorer
from faintpraise.scoring.task import Fitted, Fold, Task

EPOCHS = 5
BATCH = 64
BLOCK_RATE = 1e-3
HEAD_RATE = 3e-3
TERM_RATE = 1e-1
NGRAM_SHARE = 0.2
TOKEN_DROPOUT = 0.2
STEP_WEIGHT = 3
PRAISE_WEIGHT = 4

_MIN_STEPS = 30  # Per epoch: a small table gets smaller batches, down to eight rows.
_MAX_POINTS = 11  # A finer scale is cut at its deciles.
_TWO_MODELS_BELOW = 8000  # Training rows. Averaging two fits steadies a small table's predictions.
_TOKENS_AT_ONCE = 8192


class TopModel(nn.Module):
    """The top block, asked one question by the comment's mean token, and a head on its answer.

    The head has a logit for each step up the rating scale, and the prediction is the expected
    rating. That lets "good" against "exceptional" rest on other words than "poor" against "good".

    Attributes:
        starts: The rating at which each step begins.
        rises: How high each step is.
        terms: What each of the groups' columns adds in training: to the rating, then to each logit.
    """

    def __init__(self, block: Block, ratings: Tensor, terms: int, seed: int) -> None:
        super().__init__()
        self.block = copy.deepcopy(block)
        self.block.random = torch.Generator(ratings.device).manual_seed(seed)

        points = ratings.unique()
        if len(points) > _MAX_POINTS:
            deciles = torch.linspace(0, 1, _MAX_POINTS).to(ratings)
            points = ratings.quantile(deciles).unique()
        self.starts = points[:-1]
        self.rises = points.diff()
        if len(points) == 1:
            self.starts = points
            self.rises = torch.full_like(points, 1e-6)

        # It begins by predicting the mean for every comment.
        self.head = nn.Linear(block.mix.out_features, len(self.rises))
        nn.init.zeros_(self.head.weight)
        self.head.bias.data = self.climbed(ratings).mean(0).logit(1e-3)
        self.terms = nn.Parameter(torch.zeros(terms, 1 + len(self.rises)))

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        """Read a batch of comments. In training, some of their tokens are hidden.

        Args:
            states: The outputs of the lower blocks, as (comments, positions, width).
            real: False for the positions that are padding.

        Returns:
            A logit for each comment and step.
        """
        states = states.to(hardware.half_type() or torch.float32)
        if self.training:
            words = real[:, 1:]
            chances = torch.rand(words.shape, generator=self.block.random, device=real.device)
            words &= chances > TOKEN_DROPOUT

        # The mean token takes the first position.
        shares = real / real.sum(1, keepdim=True)
        states[:, :1] = shares.to(states)[:, None] @ states
        with hardware.mixed_precision(on_cpu=True):
            summary = self.block.first(states, real)
        return self.head(summary.float())

    def climbed(self, ratings: Tensor) -> Tensor:
        """Turn ratings into steps: on a scale of 1 to 4, the rating 3 is 1, 1, 0.

        Args:
            ratings: One for each comment.

        Returns:
            How much of each step lies below each rating.
        """
        return ((ratings[:, None] - self.starts) / self.rises).clamp(0, 1)

    def expected(self, logits: Tensor) -> Tensor:
        """Turn steps back into ratings.

        Args:
            logits: One for each comment and step.

        Returns:
            The lowest rating, plus each step's height times the chance that it is climbed.
        """
        return self.starts[0] + logits.sigmoid() @ self.rises

    def loss(self, logits: Tensor, ratings: Tensor, terms: Tensor) -> tuple[Tensor, Tensor]:
        """Judge a batch by its ratings and by its steps. The groups are added to both.

        Comments that read better than average weigh more. The weight never looks at the rating,
        so it adds no bias.

        Args:
            logits: One for each comment and step.
            ratings: The true ratings, standardised.
            terms: The comments' groups, as centred columns.

        Returns:
            The loss, and each comment's squared error.
        """
        predicted = self.expected(logits)
        shifts = terms @ self.terms
        errors = (predicted + shifts[:, 0] - ratings).square()
        weights = torch.where(predicted > 0, PRAISE_WEIGHT, 1)

        # Logits have further to go, and must get there before the words do.
        shifted = logits + 3 * shifts[:, 1:]
        steps = functional.binary_cross_entropy_with_logits(shifted, self.climbed(ratings))
        return (errors * weights).mean() + STEP_WEIGHT * steps, errors


class TopBlockTuner:
    """Reads each distinct comment once with the lower blocks, and then fits any fold.

    Attributes:
        comment: For each of the task's rows, the position of its text among the distinct ones.
    """

    def __init__(self, task: Task, folder: Path, workspace: Path, epochs: int, folds: int) -> None:
        self.task = task
        self.epochs = epochs
        self.folds = folds

        tokenizer, encoder = load(folder)
        *lower, self.top = blocks_of(encoder)
        self.comment, distinct = pd.factorize(np.array(task.texts, object))
        self.activations = Activations(encoder, lower, tokenize(tokenizer, distinct), workspace)
        self.lengths = self.activations.lengths[self.comment]
        self.truncated = count_truncated(tokenizer, task.texts, self.lengths)
        self.ngram = NgramScorer(task)

    def __call__(self, fold: Fold) -> Fitted:
        ratings = self.task.ratings
        seen = ratings[fold.seen]
        centre = seen.mean()
        spread = seen.std() or 1.0

        steps = max(ceil(len(seen) / BATCH), min(_MIN_STEPS, ceil(len(seen) / 8)))
        models = 2 if len(seen) < _TWO_MODELS_BELOW else 1
        label = f"Fold {fold.number + 1} of {self.folds}"
        with progress(None, label, models * steps * self.epochs) as bar:
            fit = partial(self._fit, fold, hardware.floats((ratings - centre) / spread), steps, bar)
            errors, held_out = zip(*side_by_side(fit, range(models)), strict=True)

        # Average the models, and return to the ratings' own scale.
        train = np.mean(errors, axis=0) * spread**2
        predictions = np.mean(held_out, axis=0) * spread + centre
        validation = np.mean((predictions - ratings[fold.test]) ** 2, axis=1)
        curve = np.column_stack([train, validation]).tolist()

        by_ngrams = np.array(self.ngram(fold).predictions)
        blend = (1 - NGRAM_SHARE) * predictions[-1] + NGRAM_SHARE * by_ngrams
        return Fitted(blend.tolist(), curve, self.truncated, self.epochs)

    def _fit(
        self, fold: Fold, ratings: Tensor, steps: int, bar: Any, number: int
    ) -> tuple[list[float], list[Any]]:
        """Train one model. Returns each epoch's training error and held-out predictions."""
        rows = fold.seen
        random = np.random.default_rng([self.task.seed, fold.number, number])
        seed = int(random.integers(2**31))
        hardware.seed_everything(seed)

        terms = hardware.floats(self.task.terms)
        model = TopModel(self.top, ratings[rows], terms.shape[1], seed).to(hardware.device())
        rates = [
            {"params": model.block.parameters(), "lr": BLOCK_RATE},
            {"params": model.head.parameters(), "lr": HEAD_RATE},
            {"params": model.terms, "lr": TERM_RATE},
        ]
        optimiser = torch.optim.AdamW(rates, fused=True)
        schedule = warm_up_and_decay(optimiser, steps * self.epochs)
        scaler = hardware.loss_scaler()

        errors = [0.0] * self.epochs
        held_out = []
        for epoch in range(self.epochs):
            model.train()
            for batch in np.array_split(random.permutation(rows), steps):
                optimiser.zero_grad()
                loss, squares = model.loss(self._logits(model, batch), ratings[batch], terms[batch])
                scaler.scale(loss).backward()
                scaler.step(optimiser)
                scaler.update()
                schedule.step()
                errors[epoch] += squares.sum().item() / len(rows)
                bar.update()

            with torch.no_grad():
                held_out.append(model.expected(self._logits(model.eval(), fold.test)).tolist())
        return errors, held_out

    def _logits(self, model: TopModel, rows: np.ndarray) -> Tensor:
        logits = model.rises.new_empty(len(rows), len(model.rises))
        for piece in by_length(self.lengths[rows], _TOKENS_AT_ONCE):
            logits[piece] = model(*self.activations.batch(self.comment[rows[piece]]))
        return logits


def warm_up_and_decay(optimiser: Any, steps: int) -> Any:
    """Make the learning rates rise for about a tenth of training, and then fall to zero.

    Args:
        optimiser: The optimiser, with the full rates.
        steps: How many steps the whole training takes.

    Returns:
        A schedule, to be stepped after the optimiser.
    """
    return torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(10 * (step + 1) / steps, 1 - step / steps)
    )
