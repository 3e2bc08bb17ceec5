"""What the hardware under PyTorch can do."""

import torch


def has_bfloat16(device: torch.device) -> bool:
    """Without such hardware it is emulated, and slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
