"""Rebuild faintpraise/measures/adapter.safetensors from the model-written examples in measures/written/.

    python helpers/train_measures.py [--seed N] [--hold-out]

--hold-out trains without a sixth of the examples, prints how well those are scored, and writes nothing.
"""

import argparse
import re
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.torch import save_file
from sklearn.linear_model import RidgeCV
from sklearn.metrics import average_precision_score
from torch import Tensor, nn
from torch.nn import functional

from faintpraise.measures.encoder import ADAPTER, LINEAR_LAYERS, means, tokens
from faintpraise.measures.examples import BUILTIN, written
from faintpraise.measures.sentences import plain
from faintpraise.plumbing import hub
from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.blocks import blocks_of, embed
from faintpraise.scoring.frozen import LowerBlocks

BLOCKS, RANK = 8, 16  # All twelve blocks scored held-out examples no better, and take half as long again.
EPOCHS, BATCH, RATE = 5, 32, 2e-3
JOINED, RENAMED, MISSPELT = 0.3, 0.3, 0.03  # The chances of each way in which an example is varied.
_JOINS = [", ", " and ", " ", ", and ", " - "]
_NAMES = ["they", "the resident", "resident", "the trainee", "the learner", "dr. x", "mx x"]
_AGENCY = BUILTIN.index("agency")
_AGENCY_WEIGHT = 3  # Its labels lie nearer to 0.5, so its errors are smaller.


class Adapted(nn.Module):
    """A frozen linear layer, and a change of low rank that starts at nothing."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.layer = layer
        self.a = nn.Parameter(torch.randn(RANK, layer.in_features) / layer.in_features**0.5)
        self.b = nn.Parameter(torch.zeros(layer.out_features, RANK))

    def forward(self, states: Tensor) -> Tensor:
        return torch.addmm(self.layer(states), states @ self.a.T, self.b.T)


class Model(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.tokenizer, self.encoder = hub.load(folder)
        self.blocks = nn.ModuleList(blocks_of(self.encoder.requires_grad_(False))[:BLOCKS])
        for block in self.blocks:
            for name in LINEAR_LAYERS:
                setattr(block, name, Adapted(getattr(block, name)))
        self.head = nn.Linear(self.encoder.config.hidden_size, len(BUILTIN))

    def forward(self, ids: list[Tensor]) -> Tensor:
        order = np.argsort([len(one) for one in ids], kind="stable")
        lengths = [len(ids[place]) for place in order]
        states = embed(self.encoder, [ids[place] for place in order])
        for block in self.blocks:
            states = block.packed(states, lengths)
        return self.head(means(states, lengths))[np.argsort(order)]

    def adapter(self) -> dict[str, Tensor]:
        trained = {name: weights for name, weights in self.named_parameters() if weights.requires_grad}
        return {name.removeprefix("blocks."): weights.detach().half().cpu() for name, weights in trained.items()}


def guessed_agency(examples: pd.DataFrame, folder: Path) -> pd.Series:
    """Agency for every example. Too few are labelled to adapt an encoder to, so the frozen one labels the others."""
    tokenizer, encoder = hub.load(folder)
    frozen = LowerBlocks(encoder.to(hardware.device()).eval(), [block.eval() for block in blocks_of(encoder)[:-1]])
    parts = []
    for batch, states in frozen.read(tokens(tokenizer, list(examples["sentence"]))):
        parts.append(means(torch.cat([states[5], states[-1]], dim=1).float(), [len(ids) for ids in batch]).cpu())
    vectors = torch.cat(parts).numpy()
    vectors /= vectors.std(0)
    known = examples["agency"].notna().to_numpy()
    ridge = RidgeCV(np.logspace(2, 4, 9)).fit(vectors[known], examples["agency"][known])
    return examples["agency"].where(known, ridge.predict(vectors).clip(0, 1))


def varied(row: int, sentences: list[str], labels: np.ndarray, random: np.random.Generator) -> tuple[str, np.ndarray]:
    """An example as a hurried writer might type it: run on into others, with another word for the person, misspelt."""
    sentence, label = sentences[row], labels[row]
    joinable = ~np.isnan(labels[:, 0])
    while joinable[row] and len(sentence) < 200 and random.random() < JOINED:
        other = random.choice(np.flatnonzero(joinable))
        sentence = sentence.rstrip(".") + random.choice(_JOINS) + sentences[other]
        agency = (label[_AGENCY] + labels[other, _AGENCY]) / 2
        label = np.where((label == 1) | (labels[other] == 1), 1, label + labels[other])  # Unknown and 0 is unknown.
        label[_AGENCY] = agency
    if random.random() < RENAMED:
        sentence = re.sub(r"\bx\b(?!-)", random.choice(_NAMES), sentence)
    words = sentence.split()
    for place, word in enumerate(words):
        if len(word) > 5 and random.random() < MISSPELT:
            lost = random.integers(1, len(word) - 1)
            words[place] = word[:lost] + word[lost + 1 :]
    return " ".join(words), label


def train(examples: pd.DataFrame, folder: Path, seed: int) -> Model:
    hardware.seed_everything(seed)
    random = np.random.default_rng(seed)
    examples = examples.assign(agency=guessed_agency(examples, folder))
    sentences, labels = list(examples["sentence"]), examples[list(BUILTIN)].to_numpy(float)
    model = Model(folder).to(hardware.device()).eval()  # No dropout: the varied examples do its work.
    trained = [weights for weights in model.parameters() if weights.requires_grad]
    optimiser = torch.optim.AdamW(trained, lr=RATE, fused=True)
    order = np.concatenate([random.permutation(len(sentences)) for _ in range(EPOCHS)])
    steps = len(order) // BATCH
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(10 * (step + 1) / steps, 1 - step / steps))

    def gradients(half: list[tuple[Tensor, np.ndarray]]) -> tuple[Tensor, ...]:
        ids, wanted = zip(*half, strict=True)
        targets = torch.tensor(np.array(wanted), dtype=torch.float32, device=hardware.device())
        losses = functional.binary_cross_entropy_with_logits(model(list(ids)), targets.nan_to_num(), reduction="none")
        losses[:, _AGENCY] *= _AGENCY_WEIGHT
        return torch.autograd.grad(losses[~targets.isnan()].sum() / BATCH, trained)

    for rows in progress(np.array_split(order, steps), "Training"):
        texts, wanted = zip(*(varied(row, sentences, labels, random) for row in rows), strict=True)
        batch = list(zip(tokens(model.tokenizer, list(texts)), wanted, strict=True))
        halves = hardware.side_by_side(gradients, [batch[::2], batch[1::2]])
        for weights, first, second in zip(trained, *halves, strict=True):
            weights.grad = first + second
        nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        schedule.step()
    return model


@torch.no_grad()
def agreement(model: Model, examples: pd.DataFrame) -> dict[str, float]:
    """Each measure's average precision, or for agency its r."""
    logits = model(tokens(model.tokenizer, list(examples["sentence"])))
    scores = pd.DataFrame(logits.sigmoid().cpu().numpy(), examples.index, BUILTIN)
    found = {}
    for name in BUILTIN:
        labels = examples[name].dropna()
        statistic = pd.Series.corr if name == "agency" else average_precision_score
        found[name] = round(float(statistic(labels, scores[name][labels.index])), 3)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--hold-out", action="store_true")
    options = parser.parse_args()
    examples = written()
    examples["sentence"] = examples["sentence"].map(plain)
    held = examples["sentence"].map(lambda sentence: options.hold_out and zlib.crc32(sentence.encode()) % 6 == 0)
    model = train(examples[~held], hub.locate(hub.FAST), options.seed)
    if options.hold_out:
        print(agreement(model, examples[held]))
    else:
        save_file(model.adapter(), ADAPTER)


if __name__ == "__main__":
    main()
