"""Choose the device and the arithmetic that this machine is fast at."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

_ZERO = 128  # oneDNN is fast only on unsigned inputs, in which this stands for zero.
_PLAIN_OUTPUT: tuple[Any, ...] = (
    None,
    1.0,
    0,
    torch.float32,
    "none",
    [],
    "",
)  # No bias, rescaling or activation.
_MOST_WORKERS = 8  # More would wait for the interpreter's lock.
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@cache
def device() -> Any:
    """CUDA where it works, or else the processor. FAINTPRAISE_DEVICE overrides that, and is the only way to MPS."""
    if chosen := os.environ.get("FAINTPRAISE_DEVICE"):
        return torch.device(chosen)
    return torch.device("cuda" if torch.cuda.is_available() and _cuda_works() else "cpu")


def _cuda_works() -> bool:
    """A card counts as available even when it is too old for any of this torch's kernels."""
    try:
        square = torch.ones(2, 2, device="cuda")
        (square @ square).sum().item()
    except RuntimeError:
        print(
            "This build of torch cannot use the GPU, so the processor does the work.",
            file=sys.stderr,
        )
        return False
    return True


def processor_has(feature: str) -> bool:
    """Whether the work runs on an x86 processor with this extension. It never depends on a timing, so runs repeat."""
    if device().type != "cpu" or not torch.backends.mkldnn.is_available():
        return False
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get(feature))
    older = "_is_vnni_supported" if feature == "avx512_vnni" else f"_is_{feature}_supported"
    return bool(getattr(torch.cpu, older, bool)())


def half_type(*, on_cpu: bool) -> Any:
    """The 16-bit type for mixed precision here, or None."""
    if device().type == "cuda":
        return (
            torch.bfloat16
            if torch.cuda.is_bf16_supported(including_emulation=False)
            else torch.float16
        )
    return torch.bfloat16 if on_cpu and processor_has("avx512_bf16") else None


def mixed_precision(*, on_cpu: bool) -> AbstractContextManager[Any]:
    kind = half_type(on_cpu=on_cpu)
    return torch.autocast(device().type, kind) if kind else nullcontext()


def loss_scaler() -> Any:
    """Guards float16 gradients against underflow on older GPUs, and does nothing elsewhere."""
    return torch.amp.GradScaler("cuda", enabled=half_type(on_cpu=False) is torch.float16)


def seed_everything(seed: int) -> None:
    if device().type == "cuda":
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
    torch.manual_seed(seed)


def side_by_side(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """`map`, with torch's threads shared out among the items. Those in work at one time are few, to save memory.

    Threads that split each small operation spend much of their time waiting for each other.
    """
    threads = torch.get_num_threads()
    workers = min(threads, len(items), _MOST_WORKERS) if device().type == "cpu" else 1
    if workers < 2:
        yield from map(work, items)
        return
    begun: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(
        workers, initializer=torch.set_num_threads, initargs=(threads // workers,)
    )
    torch.set_num_threads(threads // workers)
    try:
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > 2 * workers:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def by_length(lengths: Sequence[int], budget: int = 1024) -> list[list[int]]:
    """Indices in batches of similar length, each of at most `budget` tokens once padded."""
    batches: list[list[int]] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[i] > budget:
            batches.append([])
        batches[-1].append(i)
    return batches


class Int8Linear(nn.Module):
    """A frozen linear layer in 8-bit integers, with a scale per output, and a scale and a centre per token.

    A token's result does not depend on what else is in its batch.
    """

    def __init__(self, layer: Any) -> None:
        super().__init__()
        weight = layer.weight.detach()
        largest = weight.abs().amax(1)
        if not processor_has(
            "avx512_vnni"
        ):  # Then two neighbouring products are added in 16 bits, and must fit.
            largest = largest.maximum((weight[:, :-1:2] + weight[:, 1::2]).abs().amax(1))
        scale = largest.clamp_min(1e-12) / 127
        codes = (weight / scale[:, None]).round()
        packed = torch.ops.onednn.qlinear_prepack(codes.to(torch.int8), None)
        self.weights = packed, scale, torch.zeros_like(scale, dtype=torch.long)
        self.sums, self.bias = codes.sum(1) * scale, layer.bias.detach()

    def forward(self, tokens: Tensor) -> Tensor:
        low, high = tokens.amin(1, keepdim=True), tokens.amax(1, keepdim=True)
        centre, step = (low + high) / 2, (high - low).clamp_min_(1e-12) / 254
        signed = (tokens - centre).div_(step).round_().to(torch.int8)
        codes = signed.view(torch.uint8).add_(_ZERO)  # The sum wraps around.
        product = torch.ops.onednn.qlinear_pointwise(
            codes, 1.0, _ZERO, *self.weights, *_PLAIN_OUTPUT
        )
        return torch.addcmul(self.bias, product, step, out=product).addcmul_(centre, self.sums)
