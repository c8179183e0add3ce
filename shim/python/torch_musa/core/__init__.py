"""Where CMake finds the package TorchMusa."""

from pathlib import Path

cmake_prefix_path = str(Path(__file__).resolve().parent.parent / "share/cmake")
