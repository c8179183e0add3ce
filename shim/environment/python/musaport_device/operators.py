"""Runs the functions that Python code registers for the card's tensors, as `custom_op` does.

The dispatcher sees only CPU tensors, so one function is registered for CPUs, and it chooses by the
tensors' marks.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any
from weakref import WeakValueDictionary

import torch

from .tensors import is_on_card, tensors_in, within_mode

CARD_KEYS = ("CUDA", "PrivateUse1")
Function = Callable[..., Any]


class Operator:
    def __init__(self, name: str) -> None:
        self.name = name
        self.for_card: Function | None = None
        self.for_host: Function | None = None
        self.for_any_device: Function | None = None
        self.is_registered_for_cpu = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        inputs = [tensor for value in (*args, *kwargs.values()) for tensor in tensors_in(value)]
        on_card = any(map(is_on_card, inputs))
        function = (self.for_card if on_card else self.for_host) or self.for_any_device
        if function is None:
            backend = "CUDA" if on_card else "CPU"
            raise NotImplementedError(
                f"Could not run '{self.name}' with arguments from the '{backend}' backend."
            )
        return within_mode(function)(*args, **kwargs)


def install() -> None:
    register = torch.library.Library.impl
    # Each library keeps its operators alive, since its functions go when it does.
    operators: WeakValueDictionary[str, Operator] = WeakValueDictionary()

    @wraps(register)
    def impl(library: Any, op_name: Any, fn: Function, dispatch_key: str = "", **more: Any) -> Any:
        key = dispatch_key or library.dispatch_key
        is_chosen_by_device = key in (*CARD_KEYS, "CPU", "CompositeExplicitAutograd")
        if not is_chosen_by_device or fn is torch.library.fallthrough_kernel:
            return register(library, op_name, fn, dispatch_key, **more)
        own_name = op_name if isinstance(op_name, str) else op_name.name()
        name = f"{library.ns}::{own_name.rpartition('::')[2]}"
        operator = operators.setdefault(name, Operator(name))
        vars(library).setdefault("_musaport_operators", []).append(operator)
        if key == "CompositeExplicitAutograd":
            operator.for_any_device = fn
            return register(library, op_name, fn, key, **more)
        if key == "CPU":
            operator.for_host = fn
        else:
            operator.for_card = fn
        if not operator.is_registered_for_cpu:
            register(library, op_name, operator, "CPU", **more)
            operator.is_registered_for_cpu = True
        return None

    torch.library.Library.impl = impl
