"""Rebuild faintpraise/measures/adapter.safetensors from the model-written examples in measures/written/.

    python helpers/train_measures.py [--seed N]

A tenth of the examples are held out. The command prints how well they are scored, so that versions can be compared.
"""

import argparse
import re
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.torch import save_file
from scipy.special import expit
from sklearn.linear_model import RidgeCV
from torch import Tensor, nn
from torch.nn import functional

from faintpraise.measures.encoder import ADAPTER, LINEAR_LAYERS, Encoder, means, tokens
from faintpraise.measures.examples import BUILTIN, written
from faintpraise.measures.sentences import plain
from faintpraise.plumbing import hub
from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.blocks import blocks_of, embed
from faintpraise.scoring.frozen import LowerBlocks

BLOCKS, RANK = 8, 16  # Each further block would lengthen every user's run.
EPOCHS, BATCH, RATE = 4, 32, 2e-3
FITS, KEPT_RANK = 4, 32  # Each fit has blind spots of its own, and their average has fewer.
JOINED, RENAMED, MISSPELT, STRAY = (
    0.3,
    0.3,
    0.03,
    0.04,
)  # The chances of each way in which an example is varied.
_JOINS = [", ", " and ", " ", ", and ", " - "]
_NAMES = [
    "you",
    "you",
    "they",
    "the resident",
    "resident",
    "the trainee",
    "the learner",
    "dr. x",
    "mx x",
]
_AGENCY = BUILTIN.index("agency")
_AGENCY_WEIGHT = 2  # Its labels lie nearer to 0.5, so its errors are smaller.


class Adapted(nn.Module):
    """A frozen linear layer, and a change of low rank that starts at nothing."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.layer = layer.to(hardware.half_type(on_cpu=True) or torch.float32)
        self.a = nn.Parameter(torch.randn(RANK, layer.in_features) / layer.in_features**0.5)
        self.b = nn.Parameter(torch.zeros(layer.out_features, RANK))

    def forward(self, states: Tensor) -> Tensor:
        padded = functional.pad(
            states, (0, 0, 0, -len(states) % 64)
        )  # oneDNN compiles each new shape.
        frozen = self.layer(padded.to(self.layer.weight.dtype))[: len(states)]
        return torch.addmm(frozen.float(), states @ self.a.T, self.b.T)


class Model(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.tokenizer, self.encoder = hub.load(folder)
        self.blocks = nn.ModuleList(blocks_of(self.encoder.requires_grad_(False))[:BLOCKS])
        for block in self.blocks:
            block.drop_attention = 0.0  # It is slow on a processor. The other dropout stays.
            for name in LINEAR_LAYERS:
                setattr(block, name, Adapted(getattr(block, name)))
        self.head = nn.Linear(self.encoder.config.hidden_size, len(BUILTIN))
        nn.init.zeros_(
            self.head.weight
        )  # A random head would pull the encoder about before it had learnt anything.

    def forward(self, ids: list[Tensor]) -> Tensor:
        order = np.argsort([len(one) for one in ids], kind="stable")
        lengths = [len(ids[place]) for place in order]
        states = embed(self.encoder, [ids[place] for place in order])
        for block in self.blocks:
            states = block.packed(states, lengths)
        return self.head(means(states, lengths))[np.argsort(order)]

    def adapter(self) -> dict[str, Tensor]:
        trained = {
            name: weights for name, weights in self.named_parameters() if weights.requires_grad
        }
        return {
            name.removeprefix("blocks."): weights.detach().cpu()
            for name, weights in trained.items()
        }


def guessed_agency(examples: pd.DataFrame, folder: Path) -> pd.Series:
    """Agency for every example. Too few are labelled to adapt an encoder to, so the frozen one labels the others."""
    tokenizer, encoder = hub.load(folder)
    frozen = LowerBlocks(
        encoder.to(hardware.device()).eval(), [block.eval() for block in blocks_of(encoder)[:-1]]
    )
    parts = []
    for batch, states in frozen.read(tokens(tokenizer, list(examples["sentence"]))):
        parts.append(
            means(
                torch.cat([states[5], states[-1]], dim=1).float(), [len(ids) for ids in batch]
            ).cpu()
        )
    vectors = torch.cat(parts).numpy()
    vectors /= vectors.std(0)
    known = examples["agency"].notna().to_numpy()
    ridge = RidgeCV(np.logspace(2, 4, 9)).fit(vectors[known], examples["agency"][known])
    return examples["agency"].where(known, ridge.predict(vectors).clip(0, 1))


def varied(
    row: int, sentences: list[str], labels: np.ndarray, random: np.random.Generator
) -> tuple[str, np.ndarray]:
    """An example as a hurried writer might type it: run on into others, with another word for the person, misspelt."""
    sentence, label = sentences[row], labels[row]
    joinable = ~np.isnan(labels[:, 0])
    while joinable[row] and len(sentence) < 200 and random.random() < JOINED:
        other = random.choice(np.flatnonzero(joinable))
        sentence = sentence.rstrip(".") + random.choice(_JOINS) + sentences[other]
        agency = (label[_AGENCY] + labels[other, _AGENCY]) / 2
        label = np.where(
            np.fmax(label, labels[other]) == 1, 1, np.maximum(label, labels[other])
        )  # Or else unknown.
        label[_AGENCY] = agency
    if random.random() < RENAMED:
        sentence = re.sub(r"\bx\b(?!-)", random.choice(_NAMES), sentence).replace("you's", "your")
    words = sentence.split()
    for place, word in enumerate(words):
        if len(word) > 5 and random.random() < MISSPELT:
            lost = random.integers(1, len(word) - 1)
            words[place] = word[:lost] + word[lost + 1 :]
    return " ".join(words), label


def with_strays(ids: Tensor, vocabulary: int, random: np.random.Generator) -> Tensor:
    """A sentence's tokens with a few rare ones among them, as real comments have jargon that no example has."""
    places = 1 + np.flatnonzero(random.random(len(ids) - 1) < STRAY)
    strays = random.integers(
        vocabulary // 3, vocabulary, len(places)
    )  # The vocabulary runs from common to rare.
    return torch.tensor(np.insert(ids.tolist(), places, strays), device=ids.device)


def train(examples: pd.DataFrame, folder: Path, seed: int) -> Model:
    hardware.seed_everything(seed)
    random = np.random.default_rng(seed)
    sentences, labels = list(examples["sentence"]), examples[list(BUILTIN)].to_numpy(float)
    model = Model(folder).to(hardware.device()).train()
    trained = [weights for weights in model.parameters() if weights.requires_grad]
    optimiser = torch.optim.AdamW(trained, lr=RATE, fused=True)
    order = np.concatenate([random.permutation(len(sentences)) for _ in range(EPOCHS)])
    steps = len(order) // BATCH
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(10 * (step + 1) / steps, 1 - step / steps)
    )
    vocabulary = len(model.tokenizer)
    for rows in progress(np.array_split(order, steps), "Training"):
        texts, wanted = zip(*(varied(row, sentences, labels, random) for row in rows), strict=True)
        targets = torch.tensor(np.array(wanted), dtype=torch.float32, device=hardware.device())
        logits = model(
            [with_strays(ids, vocabulary, random) for ids in tokens(model.tokenizer, list(texts))]
        )
        losses = functional.binary_cross_entropy_with_logits(
            logits, targets.nan_to_num(), reduction="none"
        )
        losses[:, _AGENCY] *= _AGENCY_WEIGHT
        optimiser.zero_grad()
        (losses[~targets.isnan()].sum() / BATCH).backward()
        nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        schedule.step()
    return model.eval()


def averaged(adapters: list[dict[str, Tensor]]) -> dict[str, Tensor]:
    """The mean head, and the mean change to each layer, of which the largest singular vectors are kept."""
    mean = {
        name: torch.stack([one[name] for one in adapters]).mean(0)
        for name in ("head.weight", "head.bias")
    }
    for layer in (name.removesuffix(".a") for name in adapters[0] if name.endswith(".a")):
        change = torch.stack([one[f"{layer}.b"] @ one[f"{layer}.a"] for one in adapters]).mean(0)
        left, sizes, right = torch.linalg.svd(change, full_matrices=False)
        mean[f"{layer}.a"], mean[f"{layer}.b"] = right[:KEPT_RANK], (left * sizes)[:, :KEPT_RANK]
    return {name: weights.half().contiguous() for name, weights in mean.items()}


def agreement(examples: pd.DataFrame, folder: Path) -> pd.Series:
    """The correlation of each measure's labels with the saved adapter's scores."""
    logits, _ = Encoder(folder).read(list(examples["sentence"]))
    return pd.DataFrame(expit(logits), examples.index, BUILTIN).corrwith(examples[list(BUILTIN)])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    examples = written()
    examples["sentence"] = examples["sentence"].map(plain)
    held = examples["sentence"].map(lambda sentence: zlib.crc32(sentence.encode()) % 10 == 0)
    folder, seeds = hub.locate(hub.FAST), range(options.seed, options.seed + FITS)
    training = examples[~held].assign(agency=guessed_agency(examples[~held], folder))
    save_file(averaged([train(training, folder, seed).adapter() for seed in seeds]), ADAPTER)
    print(agreement(examples[held], folder).round(3).to_string())


if __name__ == "__main__":
    main()
