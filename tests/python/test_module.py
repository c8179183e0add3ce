"""The module that a port carries in place of torch.utils.cpp_extension."""

import os
import subprocess
import sys
import tarfile
import urllib.error
import urllib.request
from pathlib import Path

from harness import TOOLKIT, BuildTest, command_with

PYPROJECT = '[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n'


def setup_script(extensions, before="", more="py_modules=[]"):
    return (
        "import glob, setuptools\nfrom torch.utils.cpp_extension import *\n"
        f"{before}\nsetuptools.setup(name='demo', version='1', ext_modules=[{extensions}], "
        f"cmdclass={{'build_ext': BuildExtension}}, {more})\n"
    )


class Module(BuildTest):
    def build(self, extensions, before="", files=None, options=()):
        self.port({"setup.py": setup_script(extensions, before), **(files or {})}, *options)
        self.run_script("out/setup.py")
        return self.commands()

    def test_libraries_macros_and_folders_get_musas_names(self):
        commands = self.build(
            "CUDAExtension('a', ['k.cu', 'b.cpp'], libraries=['cu' + 'blas'], "
            "define_macros=macros, "
            "library_dirs=[CUDA_HOME + '/lib64'], extra_link_args=['-lcurand_static'])",
            "from torch.utils.cpp_extension import CUDA_HOME\nmacros = [('T', '__nv_bfloat16')]",
            {"b.cpp": ""},
        )
        for source in ("k.mu", "b.cpp"):
            self.assertIn("-DT=__mt_bfloat16", command_with(source, commands))
        link = command_with("-lmublas", commands)
        self.assertLessEqual({"-lmusart", "-lmurand"}, set(link))
        self.assertNotIn("cuda-home", " ".join(link))

    def test_the_architecture_is_the_target_or_the_environments(self):
        def architectures():
            self.run_script("out/setup.py")
            return [word for word in command_with("k.mu", self.commands()) if "offload" in word]

        self.port({"setup.py": setup_script("CUDAExtension('a', ['k.cu'])")}, "--target", "mp_22")
        self.assertEqual(architectures(), ["--offload-arch=mp_22"])
        os.environ["TORCH_MUSA_ARCH_LIST"] = "31;21"
        self.assertEqual(architectures(), ["--offload-arch=mp_21", "--offload-arch=mp_31"])

    def test_pytorchs_common_flags_can_be_changed_and_mcc_has_its_own_key(self):
        commands = self.build(
            "CUDAExtension('a', ['k.cu'], extra_compile_args={'mcc': ['-mllvm', '-t']})",
            "from torch.utils.cpp_extension import COMMON_NVCC_FLAGS as common\n"
            "common.remove('-D__CUDA_NO_HALF_OPERATORS__')",
        )
        text = " ".join(command_with("k.mu", commands))
        self.assertIn("-D__MUSA_NO_HALF2_OPERATORS__", text)
        self.assertNotIn("NO_HALF_OPERATORS", text)
        self.assertIn("-mllvm -t", text)

    def test_an_extension_for_the_card_is_built_for_one_python(self):
        extension = (
            "CUDAExtension('a', ['k.cu', 'b.cpp'], py_limited_api=True, "
            "define_macros=[('Py_LIMITED_API', '3')], "
            "extra_compile_args={'cxx': ['-DPy_LIMITED_API=0x03090000', '-DKEPT']})"
        )
        more = "py_modules=[], options={'bdist_wheel': {'py_limited_api': 'cp39'}}"
        self.port({"setup.py": setup_script(extension, more=more), "b.cpp": ""})
        subprocess.run(
            [sys.executable, "setup.py", "bdist_wheel"], cwd="out", check=True, capture_output=True
        )
        commands = self.commands()
        self.assertIn("-DKEPT", command_with("b.cpp", commands))
        self.assertNotIn("LIMITED", str(commands))
        (wheel,) = Path("out/dist").iterdir()
        self.assertNotIn("abi3", wheel.name)

    def test_a_device_link_gets_the_architecture(self):
        commands = self.build(
            "CUDAExtension('a', ['k.cu'], dlink=True, extra_compile_args={'nvcc': ['-rdc=true']})"
        )
        self.assertIn("-fgpu-rdc", command_with("k.mu", commands))
        self.assertIn("--offload-arch=mp_31", command_with("-dlink", commands))

    def test_what_has_no_twin_stops_the_build_or_warns(self):
        flags = "CUDAExtension('a', ['k.cu'], extra_compile_args={'nvcc': ['-' + %r]})"
        with self.assertRaisesRegex(RuntimeError, "-ptx is a flag of nvcc's"):
            self.build(flags % "ptx")
        with self.assertRaisesRegex(RuntimeError, "library nvjpeg"):
            self.build(flags % "lnvjpeg")
        self.build(flags % "maxrregcount=64")
        self.assertIn("-maxrregcount=64 is left out", str([each.message for each in self.warnings]))

    def test_lost_kernels_stop_the_build(self):
        gather = "CUDAExtension('a', %s + glob.glob('*.' + 'c' + 'u'))"
        for others in ([], ["b.cpp"]):
            with self.assertRaisesRegex(RuntimeError, "a has no kernel, and nothing builds .*k.mu"):
                self.build(gather % others, files={"b.cpp": ""})
        with self.assertRaisesRegex(RuntimeError, "made.cu: torch_musa gives only .mu files"):
            self.build("CUDAExtension('a', ['made.' + 'c' + 'u'])")
        # A computed name finds its port, and one extension may hold the kernels of another.
        commands = self.build("CUDAExtension('a', ['b.cpp']), CUDAExtension('b', ['k.c' + 'u'])")
        self.assertEqual(command_with("k.mu", commands)[0], "mcc")

    def test_cuda_home_has_an_nvcc_that_answers_and_compiles(self):
        self.port(
            {
                "ask.py": "import os, subprocess\nfrom torch.utils.cpp_extension import CUDA_HOME\n"
                "def ask(program): return subprocess.check_output([program, '-V'], text=True)\n"
                "answer = ask(os.path.join(CUDA_HOME, 'bin', 'nvcc'))\n"
                "subprocess.check_call(['nvcc', '-arch', 'sm_80', '-DN=1,M=6', "
                "'k.cu', '-o', 'k'])\n",
                "k.cu": "__global__ void k(int *p) { *p = N + M; }\nint main() { int *p; "
                "cudaMallocManaged(&p, 4); k<<<1, 1>>>(p); cudaDeviceSynchronize(); return *p; }",
            }
        )
        self.assertIn("release 12.8,", self.run_script("out/ask.py")["answer"])
        variables = {"LD_LIBRARY_PATH": TOOLKIT + "/lib"}
        self.assertEqual(subprocess.run("out/k", env=variables).returncode, 7)

    def test_a_prebuilt_wheel_is_not_found(self):
        Path("demo.whl").touch()
        self.addCleanup(urllib.request.install_opener, None)
        fetch = f"urllib.request.urlretrieve('file://{self.root}/demo.whl')"
        with self.assertRaises(urllib.error.HTTPError):
            self.build("", "import urllib.request\n" + fetch)

    def test_load_takes_pieces_of_a_command_line_and_leaves_host_builds_to_pytorch(self):
        os.environ["CC"] = "gcc"
        self.port(
            {
                "jit.py": "from torch.utils.cpp_extension import load\n"
                "load('a', ['k.cu'], ['-DH'], ['-G -DS=\\'a b\\''], is_python_module=False)\n"
                "load('b', 'b.cpp', extra_cflags=['-DB'], is_python_module=False)\n",
                "b.cpp": "",
            }
        )
        self.run_script("out/jit.py")
        commands = self.commands()
        kernel = set(command_with("k.mu", commands))
        self.assertLessEqual({"-g", "-DS=a b", "--offload-arch=mp_31"}, kernel)
        self.assertNotIn("-ccbin", kernel)
        self.assertEqual(os.environ["CC"], "gcc")
        self.assertNotIn("musa", " ".join(command_with("-DB", commands)).replace("musaport", ""))

    def test_it_is_found_under_pip_in_a_source_distribution_and_in_an_installed_package(self):
        self.port(
            {
                "setup.py": setup_script("CUDAExtension('a', ['k.cu'])", more="packages=['demo']"),
                "pyproject.toml": PYPROJECT,
                "demo/__init__.py": "from . import jit\n",
                "demo/jit.py": "from torch.utils.cpp_extension import load_inline\n"
                "load_inline('b', '', '__global__ void k() {}', is_python_module=False)\n",
            }
        )
        # As under pip, the script's folder is not on Python's path.
        pack = "from setuptools.build_meta import build_sdist; build_sdist('../dist')"
        subprocess.run(
            [sys.executable, "-P", "-c", pack], cwd="out", check=True, capture_output=True
        )
        (archive,) = Path("dist").iterdir()
        with tarfile.open(archive) as packed:
            self.assertIn("demo-1/musaport_cpp_extension.py", packed.getnames())
        pip = "-m pip install -q --no-index --no-build-isolation --no-cache-dir --target site"
        subprocess.run([sys.executable, *pip.split(), archive], check=True)
        self.assertEqual(command_with("k.mu", self.commands())[0], "mcc")
        subprocess.run([sys.executable, "-c", "import demo"], cwd="site", check=True)
        self.assertIn("--offload-arch=mp_31", command_with("musa.mu", self.commands()))

    def test_without_torch_musa_it_builds_for_the_host_and_says_what_is_missing(self):
        before = "import sys\nprint('imported', file=sys.stderr)"
        self.port(
            {
                "setup.py": setup_script("CppExtension('a', ['b.cpp'])", before)
                + "CUDAExtension('b', ['k.cu'])\n",
                "b.cpp": "",
            }
        )
        del os.environ["PYTHONPATH"]
        command = [sys.executable, "setup.py", "build_ext"]
        done = subprocess.run(command, cwd="out", capture_output=True, text=True)
        self.assertEqual(command_with("b.cpp", self.commands())[0], "g++")
        self.assertIn("--no-build-isolation", done.stderr.splitlines()[-1])
