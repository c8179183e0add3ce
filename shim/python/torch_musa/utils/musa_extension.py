"""Builds extensions with one of musaport's toolkits, through torch_musa's interface."""

import importlib.util
import inspect
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import setuptools
import torch
from torch.utils import cpp_extension

from .. import _headers

__all__ = [
    "MUSA_HOME",
    "BuildExtension",
    "MUSAExtension",
    "include_paths",
    "library_paths",
    "load",
    "load_inline",
]

MUSA_HOME = str(_headers.TOOLKIT)
MUDNN_HOME = None
COMMON_MCC_FLAGS: list[str] = []
# The standard that PyTorch's own module would ask for.
_STANDARD = "-std=" + max(
    re.findall(r"prefix \+ .(c\+\+\d+)", inspect.getsource(cpp_extension)), default="c++17"
)


def _find_musa_home() -> str:
    return MUSA_HOME


def _join_musa_home(*paths: str) -> str:
    return os.path.join(MUSA_HOME, *paths)


def _get_musa_arch_flags() -> list[str]:
    names = [name for name in os.environ.get("TORCH_MUSA_ARCH_LIST", "").split(";") if name]
    for name in names:
        if name not in ("21", "22", "31", "32"):
            raise ValueError(f'TORCH_MUSA_ARCH_LIST takes a list such as "22;31", not {name!r}')
    return [f"--offload-arch=mp_{name}" for name in names]


def include_paths(musa: bool = False) -> list[str]:
    include = _headers.torch_include()
    folders = _headers.port_folders(include) + _headers.torch_folders(include)
    return [*map(str, folders), _join_musa_home("include")]


def library_paths(musa: bool = False) -> list[str]:
    return [str(Path(torch.__file__).parent / "lib"), _join_musa_home("lib")]


class _MusaExtension(setuptools.Extension):  # type: ignore[misc]
    """Tells BuildExtension what to give to mcc."""


def MUSAExtension(name: str, sources: Sequence[str], *args: Any, **kwargs: Any) -> Any:
    flags = kwargs.get("extra_compile_args", {})
    if not isinstance(flags, dict):
        raise TypeError(f"{name}: as in torch_musa, extra_compile_args must be a dictionary")
    kwargs["extra_compile_args"] = {
        "cxx": list(flags.get("cxx", [])),
        "mcc": [*flags.get("mcc", []), *_get_musa_arch_flags()],
    }
    # mcc joins relocatable device code whenever it links.
    kwargs.pop("dlink", None)
    kwargs["libraries"] = [*kwargs.get("libraries", []), *kwargs.pop("dlink_libraries", [])]
    return _MusaExtension(name, [os.fspath(source) for source in sources], *args, **kwargs)


def _run(command: Sequence[Any]) -> None:
    words = [os.fspath(word) for word in command]
    print(shlex.join(words), flush=True)
    if subprocess.run(words).returncode != 0:
        raise setuptools.errors.CompileError(f"{Path(words[0]).name} failed for {words[-3]}")


def _compile_command(extension: Any, source: str) -> list[str]:
    flags = extension.extra_compile_args
    if source.endswith((".mu", ".muh")) or "force_mcc" in flags["cxx"]:
        mcc = os.environ.get("PYTORCH_MCC") or shlex.quote(_join_musa_home("bin/mcc"))
        command = [*shlex.split(mcc), "-x", "musa", *COMMON_MCC_FLAGS]
        own = flags["mcc"]
    elif source.endswith(".cu"):
        raise setuptools.errors.CompileError(f"{source}: torch_musa gives only .mu files to mcc")
    else:
        command, own = shlex.split(os.environ.get("CXX", "c++")), flags["cxx"]
    return [
        *command,
        "-fPIC",
        "-O2",
        *([] if any(flag.startswith("-std=") for flag in own) else [_STANDARD]),
        *(f"-I{folder}" for folder in extension.include_dirs),
        *(word for folder in include_paths() for word in ("-isystem", folder)),
        *_headers.torch_macros(_headers.torch_include()),
        *(f"-D{name}" + ("" if to is None else f"={to}") for name, to in extension.define_macros),
        *(f"-U{name}" for name in extension.undef_macros),
        *own,
    ]


def _link_flags(extension: Any) -> list[str]:
    folders = [*extension.library_dirs, *extension.runtime_library_dirs, *library_paths()]
    libraries = [*extension.libraries, "c10", "torch", "torch_cpu", "musart"]
    libraries += [] if _headers.IS_CPU else ["c10_cuda", "torch_cuda"]
    libraries += [] if extension.py_limited_api else ["torch_python"]
    return [
        *extension.extra_objects,
        *(flag for folder in folders for flag in (f"-L{folder}", f"-Wl,-rpath,{folder}")),
        *(f"-l{library}" for library in libraries),
        *extension.extra_link_args,
    ]


class BuildExtension(cpp_extension.BuildExtension):  # type: ignore[misc]
    """PyTorch's command, which has added the extension's name and ABI to the flags by now."""

    def build_extension(self, extension: Any) -> None:
        if not isinstance(extension, _MusaExtension):
            super().build_extension(extension)
            return
        folder = Path(self.build_temp, extension.name)
        output = Path(self.get_ext_fullpath(extension.name))
        for needed in (folder, output.parent):
            needed.mkdir(parents=True, exist_ok=True)
        objects = [folder / f"{i}-{Path(path).name}.o" for i, path in enumerate(extension.sources)]
        commands = [
            [*_compile_command(extension, source), "-c", source, "-o", made]
            for source, made in zip(extension.sources, objects, strict=True)
        ]
        with ThreadPoolExecutor(int(os.environ.get("MAX_JOBS") or os.cpu_count() or 1)) as pool:
            list(pool.map(_run, commands))
        mcc = _join_musa_home("bin/mcc")
        _run([mcc, "-shared", *objects, *_link_flags(extension), "-o", output])


def load(
    name: str,
    sources: str | Sequence[str],
    extra_cflags: Sequence[str] | None = None,
    extra_musa_cflags: Sequence[str] | None = None,
    extra_sycl_cflags: None = None,
    extra_ldflags: Sequence[str] | None = None,
    extra_include_paths: Sequence[str] | None = None,
    build_directory: str | None = None,
    verbose: bool = False,
    with_musa: bool | None = None,
    with_sycl: None = None,
    is_python_module: bool = True,
    is_standalone: bool = False,
    keep_intermediates: bool = True,
) -> Any:
    """Builds afresh at each call."""
    if is_standalone:
        raise NotImplementedError("musaport's stand-in builds no standalone program")

    def words(flags: Sequence[str] | None) -> list[str]:
        # PyTorch writes these into a shell's command line.
        return shlex.split(" ".join(flags or []))

    extension = MUSAExtension(
        name,
        [os.fspath(sources)] if isinstance(sources, (str, os.PathLike)) else sources,
        include_dirs=list(extra_include_paths or []),
        extra_compile_args={"cxx": words(extra_cflags), "mcc": words(extra_musa_cflags)},
        extra_link_args=words(extra_ldflags),
    )
    with tempfile.TemporaryDirectory(dir=build_directory) as folder:
        command = BuildExtension(setuptools.Distribution({"ext_modules": [extension]}))
        command.build_lib = command.build_temp = folder
        command.ensure_finalized()
        command.run()
        library = command.get_ext_fullpath(name)
        if not is_python_module:
            torch.ops.load_library(library)
            return None
        spec = importlib.util.spec_from_file_location(name, library)
        assert spec is not None and spec.loader is not None
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module


def load_inline(
    name: str,
    cpp_sources: str | Sequence[str],
    musa_sources: str | Sequence[str] | None = None,
    sycl_sources: None = None,
    functions: str | Sequence[str] | dict[str, str] | None = None,
    *args: Any,
    with_pytorch_error_handling: bool = True,
    use_pch: bool = False,
    **kwargs: Any,
) -> Any:
    def listed(given: Any) -> list[str]:
        return [given] if isinstance(given, str) else list(given or [])

    host = ["#include <torch/extension.h>", *listed(cpp_sources)]
    if functions is not None:
        wrap = "torch::wrap_pybind_function" if with_pytorch_error_handling else ""
        bindings = "".join(f'm.def("{each}", {wrap}({each}));' for each in listed(functions))
        host.append(f"PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {{{bindings}}}")
    texts = {"main.cpp": host}
    if musa_sources:
        headers = ("torch/types.h", "musa.h", "musa_runtime.h")
        texts["musa.mu"] = [*(f"#include <{header}>" for header in headers), *listed(musa_sources)]
    with tempfile.TemporaryDirectory() as folder:
        for file, lines in texts.items():
            Path(folder, file).write_text("\n".join(lines), encoding="utf-8")
        return load(name, [os.path.join(folder, file) for file in texts], *args, **kwargs)
