"""Gives PyTorch a card under `musaport toolkit --`. PyTorch loads it by its entry point."""

from functools import cache


@cache
def activate() -> None:
    import torch
    from torch_musa import _headers

    from . import card_module, operators, tensors

    torch.Tensor.musa = lambda self, *args, **kwargs: self.cuda(*args, **kwargs)
    torch.Tensor.is_musa = property(lambda self: self.is_cuda)
    torch.nn.Module.musa = torch.nn.Module.cuda
    if _headers.IS_CPU:
        card_module.install()
        tensors.install()
        operators.install()
    else:
        tensors.MusaIsCuda().__enter__()
