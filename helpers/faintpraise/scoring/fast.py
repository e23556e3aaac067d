"""The default model: fine-tune an encoder's top block in each fold, and blend it with the n-gram model.

The settings were chosen on other data than any that the docs report on (docs/speed.md). Nothing is tuned on a
user's table, and the number of epochs is fixed, so held-out rows never steer training.
"""

import copy
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from faintpraise import hub
from faintpraise.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.blocks import Block, blocks_of, tokenize
from faintpraise.scoring.frozen import Activations
from faintpraise.scoring.linear import NgramScorer
from faintpraise.scoring.task import Fitted, Fold, Task

EPOCHS, BATCH = 3, 64
BLOCK_RATE, HEAD_RATE, TERM_RATE = 1e-3, 3e-3, 3e-2
NGRAM_SHARE = 0.2
_MIN_STEPS = 30  # Per epoch: a small table gets smaller batches.


class TopModel(nn.Module):
    """The top block, asked one question by the comment's mean token, under a head bounded by the rating scale."""

    def __init__(self, block: Block, ratings: Tensor, terms: int) -> None:
        super().__init__()
        self.block = copy.deepcopy(block)
        self.low, self.span = ratings.min(), ratings.max() - ratings.min()
        self.head = nn.Linear(block.mix.out_features, 1)
        nn.init.zeros_(self.head.weight)
        nn.init.constant_(
            self.head.bias, float(torch.logit((ratings.mean() - self.low) / self.span.clamp_min(1e-6), 1e-3))
        )
        self.terms = nn.Parameter(torch.zeros(terms))

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        states = states.to(hardware.half_type(on_cpu=True) or torch.float32)
        states[:, 0] = states.sum(1) / real.sum(1, keepdim=True)
        with hardware.mixed_precision(on_cpu=True):
            summary = self.block.first(states, real)
        return self.low + self.span * self.head(summary.float())[:, 0].sigmoid()


class TopBlockTuner:
    def __init__(self, task: Task, folder: Path, workspace: Path, epochs: int, folds: int) -> None:
        self.task, self.epochs, self.folds = task, epochs, folds
        tokenizer, encoder = hub.load(folder)
        *lower, self.top = (block.eval() for block in blocks_of(encoder.to(hardware.device()).eval()))
        self.comment, distinct = pd.factorize(np.array(task.texts, object))
        comments, _ = tokenize(tokenizer, encoder, list(distinct), hardware.device())
        longest = max(map(len, comments))
        suspects = [text for text, i in zip(task.texts, self.comment, strict=True) if len(comments[i]) == longest]
        self.truncated = tokenize(tokenizer, encoder, suspects, "cpu")[1]
        self.activations = Activations(encoder, lower, comments, workspace)
        self.lengths = np.array(self.activations.lengths)[self.comment]
        self.ngram = NgramScorer(task)

    def __call__(self, fold: Fold) -> Fitted:
        rows, random = fold.seen, np.random.default_rng([self.task.seed, fold.number])
        hardware.seed_everything(int(random.integers(2**31)))
        centre, spread = self.task.ratings[rows].mean(), self.task.ratings[rows].std() or 1.0
        y = torch.tensor((self.task.ratings - centre) / spread, dtype=torch.float32, device=hardware.device())
        terms = torch.tensor(self.task.terms, dtype=torch.float32, device=hardware.device())
        model = TopModel(self.top, y[rows], terms.shape[1]).to(hardware.device())
        rates = [
            (model.block.parameters(), BLOCK_RATE),
            (model.head.parameters(), HEAD_RATE),
            ([model.terms], TERM_RATE),
        ]
        optimiser = torch.optim.AdamW([{"params": part, "lr": rate} for part, rate in rates], fused=True)
        steps = max(-(-len(rows) // BATCH), min(_MIN_STEPS, -(-len(rows) // 8)))
        total, scaler = steps * self.epochs, hardware.loss_scaler()
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda at: min(10 * (at + 1) / total, 1 - at / total))

        curve: list[dict[str, float | None]] = []
        with progress(None, f"Fold {fold.number + 1} of {self.folds}", total) as bar:
            for epoch in range(1, self.epochs + 1):
                model.train()
                error = 0.0
                for batch in np.array_split(random.permutation(rows), steps):
                    optimiser.zero_grad()
                    loss = (self._predict(model, batch) + terms[batch] @ model.terms - y[batch]).square().mean()
                    scaler.scale(loss).backward()
                    scaler.step(optimiser)
                    scaler.update()
                    schedule.step()
                    error += loss.item() * len(batch) / len(rows)
                    bar.update()
                with torch.no_grad():
                    held = self._predict(model.eval(), fold.test)
                held_error = float((held - y[fold.test]).square().mean())
                curve.append({"epoch": epoch, "train": error * spread**2, "validation": held_error * spread**2})
        neural = held.cpu().numpy().astype(float) * spread + centre
        blend = (1 - NGRAM_SHARE) * neural + NGRAM_SHARE * np.array(self.ngram(fold).predictions)
        return Fitted(blend.tolist(), curve, self.truncated, self.epochs)

    def _predict(self, model: TopModel, rows: np.ndarray) -> Tensor:
        """Rows go through in pieces of similar length, so that one long comment does not pad the whole batch."""
        predictions = torch.empty(len(rows), device=hardware.device())
        for piece in hardware.by_length(self.lengths[rows].tolist(), 8192):
            predictions[piece] = model(*self.activations.batch(self.comment[rows[piece]]))
        return predictions
