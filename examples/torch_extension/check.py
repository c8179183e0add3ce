"""Compares the kernel with PyTorch's own rms_norm, on the CPU toolkit."""

import torch
import torch_musa

torch.ops.load_library("row_norm.so")
for dtype in (torch.float32, torch.float16, torch.bfloat16):
    matrix = torch.randn(5, 300, dtype=dtype)
    expected = torch.nn.functional.rms_norm(matrix.float(), [300], eps=0).to(dtype)
    torch.testing.assert_close(torch.ops.example.row_norm(matrix), expected)
print(f"Passed, with {torch_musa.kernel_launches()} kernel launches.")
