"""Choose the device and the arithmetic that this machine is fast at."""

import os
import sys
from contextlib import nullcontext
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

# oneDNN is fast only on unsigned inputs, in which this stands for zero.
_ZERO = 128
# Asks it for no bias, rescaling or activation.
_PLAIN_OUTPUT: Any = None, 1.0, 0, torch.float32, "none", [], ""


@cache
def device() -> Any:
    """CUDA where it works, or else the processor.

    FAINTPRAISE_DEVICE overrides that, and is the only way to MPS.
    """
    chosen = os.environ.get("FAINTPRAISE_DEVICE")
    return torch.device(chosen or ("cuda" if _cuda_works() else "cpu"))


def _cuda_works() -> bool:
    """A card counts as available even when it is too old for any of this torch's kernels."""
    if not torch.cuda.is_available():
        return False
    try:
        square = torch.ones(2, 2, device="cuda")
        (square @ square).tolist()
    except RuntimeError:
        print(
            "This build of torch cannot use the GPU, so the processor does the work.",
            file=sys.stderr,
        )
        return False
    return True


def floats(values: Any) -> Tensor:
    """Put numbers where the work is done.

    Args:
        values: An array.

    Returns:
        A copy on the device, in single precision.
    """
    return torch.tensor(values, dtype=torch.float32, device=device())


def processor_has(feature: str) -> bool:
    """Whether the work runs on an x86 processor with an extension.

    Args:
        feature: "avx2", "avx512_vnni" or "avx512_bf16".

    Returns:
        What the processor says of itself. It never depends on a timing, so runs repeat.
    """
    if device().type != "cpu" or not torch.backends.mkldnn.is_available():
        return False
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get(feature))
    # An older torch has a private function for each.
    name = feature.replace("avx512_vnni", "vnni")
    return getattr(torch.cpu, f"_is_{name}_supported", bool)()


def half_type() -> Any:
    """The 16-bit type that this machine is fast at, or None."""
    if device().type == "cuda":
        is_modern = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if is_modern else torch.float16
    return torch.bfloat16 if processor_has("avx512_bf16") else None


def mixed_precision(*, on_cpu: bool) -> Any:
    """Compute in the `half_type`, where there is one.

    Args:
        on_cpu: Whether to do so on a processor too, and not only on a GPU.

    Returns:
        A context for a `with` statement.
    """
    if half_type() and (on_cpu or device().type == "cuda"):
        return torch.autocast(device().type, half_type())
    return nullcontext()


def loss_scaler() -> Any:
    """Guards float16 gradients against underflow on older GPUs, and does nothing elsewhere."""
    return torch.amp.GradScaler(enabled=half_type() is torch.float16)


def seed_everything(seed: int) -> None:
    """Make training repeat exactly, on a GPU too.

    Args:
        seed: For torch's own random numbers.
    """
    if device().type == "cuda":
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
    torch.manual_seed(seed)


class Int8Linear(nn.Module):
    """Frozen linear layers in 8-bit integers. Several layers' outputs lie side by side.

    Each output has its own scale, and each token its own scale and centre. So a token's result
    does not depend on what else is in its batch.
    """

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        weight = torch.cat([layer.weight.data for layer in layers])
        self.bias = torch.cat([layer.bias.data for layer in layers])

        largest = weight.abs().amax(1)
        if not processor_has("avx512_vnni"):
            # Then two neighbouring products are added in 16 bits, and must fit.
            largest = largest.maximum((weight[:, :-1:2] + weight[:, 1::2]).abs().amax(1))
        scale = largest.clamp_min(1e-12) / 127
        codes = (weight / scale[:, None]).round()

        packed = torch.ops.onednn.qlinear_prepack(codes.to(torch.int8), None)
        self.weights = packed, scale, torch.zeros_like(scale).long()
        self.sums = codes.sum(1) * scale

    def forward(self, tokens: Tensor) -> Tensor:
        """Round the tokens to 8 bits, multiply, and undo the scaling.

        Args:
            tokens: A line for each token.

        Returns:
            The layers' outputs, in single precision.
        """
        low = tokens.amin(1, keepdim=True)
        high = tokens.amax(1, keepdim=True)
        centre = (low + high) / 2
        step = (high - low).clamp_min_(1e-12) / 254
        signed = (tokens - centre).div_(step).round_().to(torch.int8)
        codes = signed.view(torch.uint8).add_(_ZERO)  # The sum wraps around.

        product = torch.ops.onednn.qlinear_pointwise(
            codes, 1.0, _ZERO, *self.weights, *_PLAIN_OUTPUT
        )
        return torch.addcmul(self.bias, product, step, out=product).addcmul_(centre, self.sums)
