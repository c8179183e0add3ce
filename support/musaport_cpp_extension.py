"""The interface of torch.utils.cpp_extension, over Moore Threads' torch_musa.

musaport writes this file beside each script that builds a PyTorch extension. The script goes on
speaking of CUDA and of nvcc's flags, and they are translated here, when their values are known.
Flags for mcc alone go under the key "mcc" of extra_compile_args, or in load's extra_musa_cflags.
"""

from __future__ import annotations

import copy
import hashlib
import importlib.util
import os
import re
import shlex
import sys
import tempfile
import urllib.error
import urllib.request
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple


class _Option(NamedTuple):
    """One of nvcc's options."""

    takes: str  # "nothing", "value", or "list", which nvcc parts at commas.
    holds: str  # What is in the value: "host flags", "linker flags", "flags", "libraries" or "".
    action: str  # "keep", "drop", "warn", "refuse" or "target".
    mcc: str  # Its spelling for mcc, or what it leaves behind when it is dropped.
    special: str = ""  # With this value, it becomes mcc_for_special instead.
    mcc_for_special: str = ""


# musaport fills in these tables from its rules.
_DIGEST = ""
_TARGET = ""
_CARD = ""
_CUDA_VERSION = ""
_TORCH_MUSA_MACROS: list[str] = []
_ROWS: dict[str, _Option] = {}
_NAMES: dict[str, str] = {}
_LIBRARIES: dict[str, str] = {}
_MATH_FLAGS = ""
_GCC_ONLY_FLAGS = ""
# End of the tables.

_OPTIONS = {name: option for names, option in _ROWS.items() for name in names.split()}
_pytorch: Any = importlib.import_module("torch.utils.cpp_extension")

__all__ = getattr(_pytorch, "__all__", ["BuildExtension", "CUDAExtension", "load", "load_inline"])

COMMON_NVCC_FLAGS = [
    "-D__CUDA_NO_HALF_OPERATORS__",
    "-D__CUDA_NO_HALF_CONVERSIONS__",
    "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
    "-D__CUDA_NO_HALF2_OPERATORS__",
    "--expt-relaxed-constexpr",
]


def __getattr__(name: str) -> Any:
    if name == "CUDA_HOME":
        return _find_cuda_home()
    return _torch_musa().MUDNN_HOME if name == "CUDNN_HOME" else getattr(_pytorch, name)


def _torch_musa() -> Any:
    try:
        return importlib.import_module("torch_musa.utils.musa_extension")
    except ModuleNotFoundError as error:
        if error.name != "torch_musa":
            raise
        raise ModuleNotFoundError(
            f"This project builds with torch_musa, which {sys.executable} does not find. pip hides "
            "installed packages from a build, unless it is given --no-build-isolation.",
            name=error.name,
        ) from None


# The toolkit


def _cuda_view() -> Path:
    sdk = repr((_torch_musa().MUSA_HOME, sys.executable, __file__, _DIGEST)).encode()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "musaport")
    return cache / f"cuda-home-{hashlib.sha256(sdk).hexdigest()[:16]}"


def _find_cuda_home() -> str | None:
    """A folder that shows MUSA's SDK in CUDA's layout, with an nvcc that runs this file."""
    if _torch_musa().MUSA_HOME is None:
        return None
    sdk, view = Path(_torch_musa().MUSA_HOME).absolute(), _cuda_view()
    if not view.exists():
        view.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=view.parent) as scratch:
            draft = Path(scratch, "view")
            (draft / "bin").mkdir(parents=True)
            links = {path.relative_to(sdk): path for path in [*sdk.glob("*"), *sdk.glob("bin/*")]}
            for name, path in {**links, Path("lib64"): sdk / "lib"}.items():
                if name not in (Path("bin"), Path("bin/nvcc")):
                    (draft / name).symlink_to(path)
            (draft / "bin/nvcc").write_text(
                "#!/bin/sh\ncase $1 in -V | --version) exec printf '%s\\n' "
                "'nvcc: a stand-in by musaport, which runs mcc' "
                f"'Cuda compilation tools, release {_CUDA_VERSION}, V{_CUDA_VERSION}.0' ;; esac\n"
                f'exec {shlex.join([sys.executable, __file__])} "$@"\n'
            )
            (draft / "bin/nvcc").chmod(0o755)
            try:
                draft.rename(view)
            except OSError:
                # Another build may have been faster.
                if not view.exists():
                    raise
    return str(view)


def _join_cuda_home(*paths: str) -> str:
    home = _find_cuda_home()
    if home is None:
        raise OSError("MUSA's SDK was not found; set MUSA_HOME.")
    return os.path.join(home, *paths)


def _get_cuda_arch_flags(cflags: list[str] | None = None) -> list[str]:
    """Those of the NVIDIA card that the port behaves as."""
    return [f"-gencode=arch=compute_{_CARD},code=sm_{_CARD}"]


def include_paths(device_type: Any = "cpu", *args: Any, cuda: bool = False, **kwargs: Any) -> Any:
    if cuda or device_type in ("cuda", True):
        return _torch_musa().include_paths(True)
    return _pytorch.include_paths(device_type or "cpu", *args, **kwargs)


def library_paths(device_type: Any = "cpu", *args: Any, cuda: bool = False, **kwargs: Any) -> Any:
    if cuda or device_type in ("cuda", True):
        return _torch_musa().library_paths(True)
    return _pytorch.library_paths(device_type or "cpu", *args, **kwargs)


class _NoWheels(urllib.request.BaseHandler):
    def default_open(self, request: urllib.request.Request) -> None:
        if request.full_url.endswith(".whl"):
            headers: Any = {}
            raise urllib.error.HTTPError(request.full_url, 404, "not built for MUSA", headers, None)


def refuse_prebuilt_wheels() -> None:
    """A script that would fetch a wheel for CUDA finds none, and so builds from source."""
    urllib.request.install_opener(urllib.request.build_opener(_NoWheels))


# Flags


def _library(name: str) -> str:
    twin = _LIBRARIES.get(re.sub("_static(_nocallback)?$", "", name), name)
    if not twin:
        raise RuntimeError(f"The library {name} is NVIDIA's, and musaport knows no twin of it.")
    return twin


def _renamed(word: Any) -> str:
    """A macro, a folder, or a flag of another tool than nvcc, with the names of the port."""
    text = os.fsdecode(word)
    if "cuda-home-" in text:
        # What is built must not depend on a folder in the cache.
        sdk = _torch_musa().MUSA_HOME
        text = re.sub(
            re.escape(str(_cuda_view())) + "(/lib64(/stubs)?)?",
            lambda found: sdk + "/lib" * bool(found[1]),
            text,
        )
    text = re.sub(r"(?<![^,])-l(\w+)(?![^,])", lambda found: "-l" + _library(found[1]), text)
    return re.sub(
        r"(^-[DU]|(?<![\w/.])(?:__wrap_|__real_)?)(\w+(?:\.\w+)?)(?![\w/])",
        lambda found: found[1] + _NAMES.get(found[2], found[2]),
        text,
    )


def _is_among(flag: str, names: str) -> bool:
    return "".join(flag.partition("=")[:2]) in names.split()


def _host_flag(flag: str) -> list[str]:
    """nvcc gives such a flag to GCC alone. mcc is a Clang, which gives it to kernels too."""
    if _is_among(re.sub("^(-[fW])(no-)?(error=)?", r"\1", flag).split("=")[0], _GCC_ONLY_FLAGS):
        if flag.startswith("-f"):
            warnings.warn(f"{flag} is left out, because only GCC knows it.", stacklevel=1)
        return []
    return ["-Xarch_host", flag] if _is_among(flag, _MATH_FLAGS) else [_renamed(flag)]


def _items(value: str) -> list[str]:
    return [item.replace("\\,", ",") for item in re.findall(r'(?:\\.|"[^"]*"|[^,])+', value)]


def _host_words(value: str) -> Iterator[str]:
    """nvcc parts the value of -Xcompiler at commas, takes out backslashes, and runs a shell."""
    value = re.sub(r"""^(["'])([^"']*[ ,]-[^"']*)\1$""", r"\2", value)
    rest = _items(value)
    while rest:
        item = rest.pop(0)
        # The commas of -Wl,a,b were surely meant for the linker.
        while rest and item.split(" ")[-1].startswith("-Wl") and "\\," not in value:
            item += "," + rest.pop(0)
        yield from shlex.split(re.sub(r"\\(.)", r"\1", item))


def _read_option(word: str) -> tuple[_Option | None, str | None]:
    """With its value, if that is in the same word."""
    name, equals, value = word.partition("=")
    if name in _OPTIONS and not (equals and _OPTIONS[name].takes == "nothing"):
        return _OPTIONS[name], value if equals else None
    joined = re.match(r"-isystem|-[ILlDU]|-x(?=cu$)|-[Ot](?=\d)", word)
    return (_OPTIONS[joined[0]], word[joined.end() :]) if joined else (None, None)


def _twin(word: str, option: _Option, value: str) -> list[str]:
    items = _items(value) if option.takes == "list" else [value]
    if option.special and option.special in ([value] if option.holds == "flags" else items):
        return option.mcc_for_special.split()
    if option.action == "refuse":
        raise RuntimeError(
            f"{word} is a flag of nvcc's, and nothing shows that mcc has a twin. Take it out of "
            'the script, and give any flag that does its work under the key "mcc".'
        )
    if option.action == "warn":
        warnings.warn(f"{word} is left out, because mcc has no known twin of it.", stacklevel=1)
    if option.action != "keep" or option.takes == "nothing":
        return option.mcc.split()
    if option.holds == "host flags":
        return [flag for each in _host_words(value) for flag in _host_flag(each)]
    if option.holds == "linker flags":
        items = [",".join(items)]
    *apart, joined = option.mcc.split(" ")
    rename = _library if option.holds == "libraries" else _renamed
    return [flag for item in items for flag in (*apart, joined + rename(item))]


def _for_mcc(flags: Iterable[Any]) -> list[str]:
    """What mcc gets in place of these words of an nvcc command, but for the architecture."""
    words = (os.fsdecode(flag).strip() for flag in flags)
    result = []
    for word in words:
        option, value = _read_option(word)
        if option is not None and option.takes != "nothing" and value is None:
            value = next(words, None)
            option = None if value is None else option
        result += _host_flag(word) if option is None else _twin(word, option, value or "")
    return result


def _architectures() -> list[str]:
    """Those of TORCH_MUSA_ARCH_LIST, or else the port's target and this machine's cards."""
    listed = re.findall(r"\d+", os.environ.get("TORCH_MUSA_ARCH_LIST", ""))
    flags = [f"--offload-arch=mp_{number}" for number in listed or [_TARGET]]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        flags += [] if listed else getattr(_torch_musa(), "_get_musa_arch_flags", list)()
    return sorted(set(flags))


def _standard_unless_in(flags: Iterable[Any]) -> list[str]:
    """PyTorch's headers need the standard that its own builds add, in just these cases."""
    found = re.search(r"-std=c\+\+\d+", _pytorch.BuildExtension.__doc__ or "")
    is_given = any(os.fsdecode(flag).startswith("-std=") for flag in flags)
    return [] if is_given else [found[0] if found else "-std=c++17"]


def _device_flags(nvcc: list[Any], mcc: list[str]) -> list[str]:
    added = [*_TORCH_MUSA_MACROS, *_architectures(), *_standard_unless_in([*nvcc, *mcc])]
    return [*_for_mcc([*COMMON_NVCC_FLAGS, *nvcc]), *mcc, *added]


def _host_flags(cxx: list[Any]) -> list[str]:
    return [*map(_renamed, cxx), *_TORCH_MUSA_MACROS, *_standard_unless_in(cxx)]


def _leave_limited_api(extension: Any) -> None:
    """torch_musa's headers include pybind11, which Python's limited API rules out. So an extension
    for the card is built for this Python alone."""
    flags = extension.extra_compile_args
    extension.define_macros = [m for m in extension.define_macros if m[0] != "Py_LIMITED_API"]
    for key, words in flags.items():
        flags[key] = [word for word in words if word.partition("=")[0] != "-DPy_LIMITED_API"]


def _compile_args(given: Any, has_kernels: bool = True) -> dict[str, list[str]]:
    """PyTorch also takes one list for both compilers. torch_musa does not."""
    args = given if isinstance(given, dict) else {"cxx": given or [], "nvcc": given or []}
    nvcc = args.get("nvcc", [])
    # torch_musa's command adds its macros under every key.
    own = [flag for flag in args.get("mcc", []) if not (flag.startswith("-D") and flag in nvcc)]
    return {
        "cxx": _host_flags(args.get("cxx", [])),
        "mcc": _device_flags(nvcc, own) if has_kernels else [],
    }


# Extensions

_LIST_ITEMS: dict[str, Any] = {
    "include_dirs": _renamed,
    "library_dirs": _renamed,
    "runtime_library_dirs": _renamed,
    "libraries": _library,
    "define_macros": lambda macro: tuple(part and _renamed(str(part)) for part in macro),
    "undef_macros": _renamed,
    "extra_link_args": _renamed,
}


def _source(path: Any) -> str:
    """A name that the script has computed may still be that of the original."""
    name = os.fsdecode(path)
    if not name.endswith(".cu"):
        return name
    if not os.path.exists(name[:-2] + "mu"):
        raise RuntimeError(
            f"{name}: torch_musa gives only .mu files to mcc, and there is no {name[:-2]}mu. "
            "Port this file with musaport, or what writes it."
        )
    return name[:-2] + "mu"


def _has_kernels(sources: Iterable[str]) -> bool:
    return any(source.endswith((".mu", ".muh")) for source in sources)


def _refuse_lost_kernels(name: str, sources: list[str], built: Iterable[str]) -> None:
    """A script that gathers its sources by a computed pattern may still look for .cu files."""
    folders = {Path(source).resolve().parent for source in sources} or {Path.cwd()}
    beside = {path for folder in folders for path in folder.rglob("*.mu")}
    unbuilt = beside - {Path(source).resolve() for source in built}
    if unbuilt and unbuilt == beside:
        raise RuntimeError(
            f"The extension {name} has no kernel, and nothing builds {min(unbuilt)}. Make the "
            "script look for .mu files where it looks for .cu files. If it needs none, give its "
            'extra_compile_args the key "mcc", or give load extra_musa_cflags.'
        )


def CUDAExtension(name: str, sources: Iterable[Any], *args: Any, **kwargs: Any) -> Any:
    sources = [*map(_source, sources)]
    if not sources and not kwargs.get("extra_objects"):
        _refuse_lost_kernels(name, sources, [])
    given = kwargs.get("extra_compile_args") or []
    lists = {key: [*map(twin, kwargs.get(key) or [])] for key, twin in _LIST_ITEMS.items()}
    lists["libraries"].append("musart")
    flags = _compile_args(given, _has_kernels(sources))
    # See _leave_limited_api. The extension's file is named before that runs.
    own = {"extra_compile_args": flags, "py_limited_api": False}
    extension = _torch_musa().MUSAExtension(name, sources, *args, **{**kwargs, **lists, **own})
    extension.musaport_device_link = flags.get("mcc_dlink", [])
    # As under PyTorch, the extension holds the script's own lists, and sees later changes to them.
    extension.extra_compile_args = given
    for key in lists:
        if isinstance(kwargs.get(key), list) and kwargs[key]:
            kwargs[key][:] = getattr(extension, key, lists[key])
            setattr(extension, key, kwargs[key])
    return extension


def _for_torch_musa(extension: Any) -> Any:
    """A copy of an extension as it is now, with MUSA's names and mcc's flags."""
    ported = copy.copy(extension)
    ported.sources = [*map(_source, extension.sources)]
    has_kernels = _has_kernels(ported.sources)
    # PyTorch gives the .cu files of any extension to nvcc.
    is_other_kind = has_kernels and not hasattr(extension, "musaport_device_link")
    model = CUDAExtension(ported.name, ported.sources) if is_other_kind else None
    for key, twin in _LIST_ITEMS.items():
        setattr(ported, key, [*getattr(model, key, []), *map(twin, getattr(extension, key))])
    given = extension.extra_compile_args
    ported.extra_compile_args = _compile_args(given, has_kernels)
    if hasattr(extension, "musaport_device_link"):
        _leave_limited_api(ported)
    link = getattr(extension, "musaport_device_link", [])
    own = given.get("nvcc_dlink", []) if isinstance(given, dict) else []
    if link or own:
        translated = _for_mcc(flag for flag in [*own, *link] if flag != "-dlink")
        ported.extra_compile_args["mcc_dlink"] = ["-dlink", *translated, *_architectures()]
    return ported


try:
    _Command: Any = _torch_musa().BuildExtension
except ModuleNotFoundError:
    # A build for the host alone needs no torch_musa.
    _Command = _pytorch.BuildExtension


class BuildExtension(_Command):  # type: ignore[misc]
    def get_source_files(self) -> list[str]:
        """A source distribution needs what musaport has added."""
        added = [*Path().glob(Path(__file__).name), *Path().glob("musaport_support/*.h")]
        return [*super().get_source_files(), *map(str, added)]

    def build_extensions(self) -> None:
        sources = {each.name: [*map(_source, each.sources)] for each in self.extensions}
        built = [source for each in sources.values() for source in each]
        for extension in self.extensions:
            given, own = extension.extra_compile_args, sources[extension.name]
            is_for_card = hasattr(extension, "musaport_device_link")
            is_meant = extension.extra_objects or (isinstance(given, dict) and "mcc" in given)
            if is_for_card and not _has_kernels(own) and not is_meant:
                _refuse_lost_kernels(extension.name, own, built)
            if isinstance(given, dict):
                extension.extra_compile_args = {"nvcc": [], **given}
            if is_for_card and (wheel := self.distribution.command_obj.get("bdist_wheel")):
                # The wheel's tag must not promise other Pythons. See _leave_limited_api.
                wheel.py_limited_api = False
        super().build_extensions()

    def build_extension(self, extension: Any) -> None:
        """A subclass may change the flags until it calls this."""
        super().build_extension(_for_torch_musa(extension))


# Builds at run time

_LOAD_OPTIONS = (
    "extra_cflags extra_cuda_cflags extra_sycl_cflags extra_ldflags extra_include_paths "
    "build_directory verbose with_cuda with_sycl is_python_module"
)


def _load(function: str, options: dict[str, Any], has_kernels: bool) -> Any:
    # The flags are pieces of a shell's command line.
    words = {
        key: shlex.split(" ".join(options.pop(key, None) or []))
        for key in ("extra_cflags", "extra_cuda_cflags", "extra_musa_cflags")
    }
    options["extra_cflags"] = [*map(shlex.quote, _host_flags(words["extra_cflags"]))]
    for key in ("extra_ldflags", "extra_include_paths"):
        options[key] = [" ".join(map(_renamed, str(x).split(" "))) for x in options.get(key) or []]
    if not options.pop("with_cuda", None) and not has_kernels:
        # torch_musa's function would not find its own libraries.
        return getattr(_pytorch, function)(**options)
    flags = _device_flags(words["extra_cuda_cflags"], words["extra_musa_cflags"])
    options.update(extra_musa_cflags=[*map(shlex.quote, flags)], with_musa=True)
    # torch_musa lacks the first, which only saves time, and refuses False for the second.
    for key in ("no_implicit_headers", "with_sycl"):
        options.pop(key, None)
    # torch_musa would pass CC on as -ccbin, which mcc lacks.
    hidden = {name: os.environ.pop(name) for name in ["CC"] if name in os.environ}
    try:
        return getattr(_torch_musa(), function)(**options)
    finally:
        os.environ.update(hidden)


def _by_name(names: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    return dict(**{names.split()[index]: value for index, value in enumerate(args)}, **kwargs)


def load(*args: Any, **kwargs: Any) -> Any:
    names = f"name sources {_LOAD_OPTIONS} is_standalone keep_intermediates"
    options = _by_name(names, args, kwargs)
    given = options["sources"]
    options["sources"] = [*map(_source, [given] if isinstance(given, (str, Path)) else given)]
    has_kernels = _has_kernels(options["sources"])
    expects_kernels = options.get("extra_cuda_cflags") and "extra_musa_cflags" not in options
    if expects_kernels and not has_kernels and _torch_musa().MUSA_HOME is not None:
        _refuse_lost_kernels(options["name"], options["sources"], [])
    return _load("load", options, has_kernels)


def load_inline(*args: Any, **kwargs: Any) -> Any:
    names = (
        f"name cpp_sources cuda_sources sycl_sources functions {_LOAD_OPTIONS} "
        "with_pytorch_error_handling keep_intermediates use_pch no_implicit_headers"
    )
    options = _by_name(names, args, kwargs)
    sources = options.pop("cuda_sources", None)
    if sources:
        options["musa_sources"] = sources
    return _load("load_inline", options, bool(sources))


def _act_as_nvcc(arguments: list[str]) -> None:
    sdk = _torch_musa().MUSA_HOME
    flags = ["-std=c++17", *_for_mcc(arguments), *_architectures()]
    links = not {"-c", "-dc", "-E", "-M", "-MM", "--help"} & set(flags)
    os.execv(f"{sdk}/bin/mcc", [f"{sdk}/bin/mcc", *flags, *[f"-L{sdk}/lib", "-lmusart"] * links])


def _make_importable() -> None:
    """A script runs this file by its path before it imports it, since the script's own folder is
    not on Python's path under pip, nor inside a package. Another project may have left its own."""
    name = Path(__file__).stem
    if getattr(sys.modules.get(name), "_DIGEST", None) != _DIGEST:
        spec: Any = importlib.util.spec_from_file_location(name, __file__)
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


if __name__ == "__main__":
    _act_as_nvcc(sys.argv[1:])
elif __name__ == "<run_path>":
    _make_importable()
