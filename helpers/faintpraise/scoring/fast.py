"""The default model: train an attention layer on the encoder's states, and blend it with `ngram`.

docs/speed.md says how the settings were chosen. Nothing is tuned on a user's table, and the number
of epochs is fixed, so held-out rows never steer training.
"""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.batches import LONGEST, by_length, side_by_side
from faintpraise.scoring.linear import NgramScorer
from faintpraise.scoring.states import States
from faintpraise.scoring.task import Fitted, Fold, Reading, Task

EPOCHS = 3
SMALL_TABLE = 2000  # Rows. A smaller one is trained for twice as many epochs.
BATCH = 64
MODELS = 2  # Their average is steadier, and two cores fit them side by side.
QUESTIONS = 16
ANSWER_WIDTH = 16
QUESTION_RATE = 1e-2
LAYER_RATE = 2e-3
HEAD_RATE = 3e-3
TERM_RATE = 1e-1
NGRAM_SHARE = 0.2
DROPOUT = 0.1
TOKEN_DROPOUT = 0.2
STEP_WEIGHT = 3
PRAISE_WEIGHT = 4

_MIN_STEPS = 40  # Per epoch: a small table gets smaller batches, down to eight rows.
_MAX_POINTS = 11  # A finer scale is cut at its deciles.
_TOKENS_AT_ONCE = 16_384


class Summary(nn.Module):
    """Sums a comment up: it asks the same few questions of every token, and combines the answers.

    It is a transformer block whose queries are learned outright. So its cost grows with a comment's
    length, and not with the square of that.
    """

    def __init__(self, width: int, seed: int) -> None:
        super().__init__()
        inner = QUESTIONS * ANSWER_WIDTH
        self.questions = nn.Parameter(0.02 * torch.randn(QUESTIONS, width))
        self.values = nn.Parameter(0.02 * torch.randn(QUESTIONS, width, ANSWER_WIDTH))
        self.mix = nn.Linear(inner, width)
        self.norm1 = nn.LayerNorm(width)
        self.up = nn.Linear(width, inner)
        self.down = nn.Linear(inner, width)
        self.norm2 = nn.LayerNorm(width)
        # Its own, since several are trained at once.
        self.random = torch.Generator(hardware.device()).manual_seed(seed)

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        """Read a batch of comments.

        Args:
            states: The encoder's, as (comments, positions, width). The first position is empty.
            real: False for that position, and for padding.

        Returns:
            A vector for each comment.
        """
        # The mean token takes the first position, so a comment without words has one too.
        shares = real / real.sum(1, keepdim=True).clamp_min(1)
        states[:, :1] = shares.to(states)[:, None] @ states
        real[:, 0] = True

        scores = functional.linear(states, self.questions).mT.contiguous()
        weights = (scores + torch.where(real, 0, -torch.inf).to(scores)[:, None]).softmax(-1)
        answers = torch.einsum("bqw,qwa->bqa", weights @ states, self.values)
        summary = self.norm1(states[:, 0] + self._drop(self.mix(answers.flatten(1))))
        change = self.down(functional.gelu(self.up(summary)))
        return self.norm2(summary + self._drop(change))

    def _drop(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        kept = torch.rand(values.shape, generator=self.random, device=values.device) >= DROPOUT
        return values * kept / (1 - DROPOUT)


class TopModel(nn.Module):
    """A `Summary` of the comment, and a head on that.

    The head has a logit for each step up the rating scale, and the prediction is the expected
    rating. That lets "good" against "exceptional" rest on other words than "poor" against "good".

    Attributes:
        starts: The rating at which each step begins.
        rises: How high each step is.
        terms: What each of the groups' columns adds in training: to the rating, then to each logit.
    """

    def __init__(self, width: int, ratings: Tensor, terms: int, seed: int) -> None:
        super().__init__()
        self.summary = Summary(width, seed)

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
        self.head = nn.Linear(width, len(self.rises))
        nn.init.zeros_(self.head.weight)
        self.head.bias.data = self.climbed(ratings).mean(0).logit(1e-3)
        self.terms = nn.Parameter(torch.zeros(terms, 1 + len(self.rises)))

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        """Read a batch of comments.

        Args:
            states: As `States.batch` gives them.
            real: The mask that it gives.

        Returns:
            A logit for each comment and step.
        """
        with hardware.mixed_precision(on_cpu=True):
            summary = self.summary(states.to(hardware.half_type() or torch.float32), real)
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


class FastScorer:
    """Has each distinct sentence read once, and then fits any fold.

    Attributes:
        tokens: For each of the task's rows, the lines of `states` that hold its sentences.
    """

    def __init__(
        self, task: Task, reading: Reading, states: States, epochs: int | None, folds: int
    ) -> None:
        self.task = task
        self.states = states
        self.epochs = epochs or (2 * EPOCHS if len(task.texts) < SMALL_TABLE else EPOCHS)
        self.folds = folds
        self.ngram = NgramScorer(task)

        # The last is there so that the file has a line, even if no comment has a word.
        wording = list(dict.fromkeys(chain(*reading.comments))) or ["x"]
        reading.read(wording, states)
        lines = {sentence: states.lines[place] for place, sentence in enumerate(wording)}
        comments = [[lines[sentence] for sentence in comment] for comment in reading.comments]
        self.tokens = [np.fromiter(chain(*comment), np.int32) for comment in comments]
        # Only a script without spaces makes a sentence that fills the encoder, with its two marks.
        self.truncated = sum(LONGEST - 2 in map(len, comment) for comment in comments)

    def __call__(self, fold: Fold) -> Fitted:
        ratings = self.task.ratings
        seen = ratings[fold.seen]
        centre = seen.mean()
        spread = seen.std() or 1.0
        standardised = hardware.floats((ratings - centre) / spread)

        # Starting weights come from torch's one generator, so they are drawn before the threads.
        randoms = [np.random.default_rng([self.task.seed, fold.number, n]) for n in range(MODELS)]
        starts = [(self._untrained(standardised[fold.seen], one), one) for one in randoms]

        steps = max(ceil(len(seen) / BATCH), min(_MIN_STEPS, ceil(len(seen) / 8)))
        label = f"Fold {fold.number + 1} of {self.folds}"
        with progress(None, label, MODELS * steps * self.epochs) as bar:
            fit = partial(self._fit, fold, standardised, steps, bar)
            errors, held_out = zip(*side_by_side(fit, starts), strict=True)

        # Average the models, and return to the ratings' own scale.
        train = np.mean(errors, axis=0) * spread**2
        predictions = np.mean(held_out, axis=0) * spread + centre
        validation = np.mean((predictions - ratings[fold.test]) ** 2, axis=1)
        curve = np.column_stack([train, validation]).tolist()

        by_ngrams = np.array(self.ngram(fold).predictions)
        blend = (1 - NGRAM_SHARE) * predictions[-1] + NGRAM_SHARE * by_ngrams
        return Fitted(blend.tolist(), curve, self.truncated, self.epochs)

    def _untrained(self, ratings: Tensor, random: np.random.Generator) -> TopModel:
        seed = int(random.integers(2**31))
        hardware.seed_everything(seed)
        model = TopModel(self.states.width, ratings, self.task.terms.shape[1], seed)
        return model.to(hardware.device())

    def _fit(
        self,
        fold: Fold,
        ratings: Tensor,
        steps: int,
        bar: Any,
        start: tuple[TopModel, np.random.Generator],
    ) -> tuple[list[float], list[Any]]:
        """Train one model. Returns each epoch's training error and held-out predictions."""
        model, random = start
        rows = fold.seen
        terms = hardware.floats(self.task.terms)
        questions, *layers = model.summary.parameters()
        rates = [
            {"params": questions, "lr": QUESTION_RATE},
            {"params": layers, "lr": LAYER_RATE},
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
                comments = [_thinned(self.tokens[row], random) for row in batch]
                logits = self._logits(model, comments)
                loss, squares = model.loss(logits, ratings[batch], terms[batch])
                scaler.scale(loss).backward()
                scaler.step(optimiser)
                scaler.update()
                schedule.step()
                errors[epoch] += squares.sum().item() / len(rows)
                bar.update()

            with torch.no_grad():
                logits = self._logits(model.eval(), [self.tokens[row] for row in fold.test])
                held_out.append(model.expected(logits).tolist())
        return errors, held_out

    def _logits(self, model: TopModel, comments: Sequence[np.ndarray]) -> Tensor:
        logits = model.rises.new_empty(len(comments), len(model.rises))
        for piece in by_length([1 + len(one) for one in comments], _TOKENS_AT_ONCE):
            logits[piece] = model(*self.states.batch([comments[place] for place in piece]))
        return logits


def _thinned(tokens: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Training sees only most of a comment, so that it leans on no single word."""
    return tokens[random.random(len(tokens)) > TOKEN_DROPOUT]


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
