"""PyTorch's card under `musaport toolkit --cpu --`. Each script runs in a process of its own."""

import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

MUSAPORT = os.environ["MUSAPORT"]

EXTENSION = """
#include <ATen/ATen.h>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/Exceptions.h>
#include <THC/THCAtomics.cuh>
#include <THC/THCDeviceUtils.cuh>
#include <cub/block/block_reduce.cuh>
#include "factor.h"

__global__ void scale(float *x) { gpuAtomicAdd(x + threadIdx.x, x[threadIdx.x] * (FACTOR - 1)); }

at::Tensor scaledSquare(at::Tensor x) {
  TORCH_CHECK(x.is_cuda());
  at::Tensor y = at::empty_like(x);
  const float one = 1, zero = 0;
  const float *a = x.data_ptr<float>();
  TORCH_CUDABLAS_CHECK(cublasSgemm(at::cuda::getCurrentCUDABlasHandle(), CUBLAS_OP_N, CUBLAS_OP_N,
                                   3, 3, 3, &one, a, 3, a, 3, &zero, y.data_ptr<float>(), 3));
  scale<<<1, 9>>>(y.data_ptr<float>());
  return y;
}
"""
BINDING = """
#include <torch/csrc/utils/pybind.h>
at::Tensor scaledSquare(at::Tensor x);
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("scaled_square", scaledSquare); }
"""


class Device(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_under_toolkit(self, *arguments):
        command = [MUSAPORT, "toolkit", "--cpu", "--", sys.executable, *arguments]
        result = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr[:3000])
        return result

    def check(self, script):
        return self.run_under_toolkit("-c", "import torch_musa, torch\n" + textwrap.dedent(script))

    def test_an_operator_runs_the_function_of_its_tensors_device(self):
        self.check("""
            @torch.library.custom_op("own::shift", mutates_args=(), device_types="cuda")
            def shift(x: torch.Tensor) -> torch.Tensor:
                assert x.is_cuda
                return x + torch.ones(1, device=x.device)

            host = torch.zeros(1)
            assert shift(host.cuda()).item() == 1 and shift(host.cuda()).is_cuda
            try:
                shift(host)
                raise SystemExit("it ran for a host tensor")
            except NotImplementedError as error:
                assert "own::shift" in str(error)
            shift.register_kernel("cpu", lambda x: x + 2)
            assert shift(host).item() == 2 and not shift(host).is_cuda
            assert shift(host.cuda()).item() == 1

            @torch.library.custom_op("own::anywhere", mutates_args=())
            def anywhere(x: torch.Tensor) -> torch.Tensor:
                return x + 3

            anywhere.register_kernel("cuda", lambda x: x + 4)
            assert anywhere(host).item() == 3 and anywhere(host.cuda()).item() == 4
        """)

    def test_tensors_know_where_they_are(self):
        result = self.check("""
            import copy, numpy, torchada
            assert torch.cuda.is_available() and torch.cuda.get_device_capability() >= (8, 0)
            host = torch.arange(4.0)
            card = host.cuda()
            card += 1
            assert host.tolist() == [0, 1, 2, 3] and card.cpu().tolist() == [1, 2, 3, 4]
            on_card = [card, card[1:], card * torch.tensor(2), card.new_zeros(1), host.musa(),
                       host.to("musa:0", torch.half), host.to(card), host.type_as(card), host.to(0),
                       torch.zeros(1, device=card.device), torch.ones(1, device="musa"),
                       torch.as_tensor(host, device="cuda"), copy.deepcopy(card), card.sort()[1],
                       torch.nn.Linear(1, 1).to("musa").weight, torch.nn.Linear(1, 1).cuda().bias]
            on_host = [host, card.cpu(), card.to("cpu"), torch.empty(4).copy_(card),
                       torch.zeros_like(card, device="cpu"), torch.from_numpy(numpy.ones(1)),
                       torch.nn.Linear(1, 1).weight]
            with torch.device("cuda"):
                on_card.append(torch.ones(1))
                on_host.append(torch.ones(1, device="cpu"))
            torch.set_default_device("cuda:0")
            on_card.append(torch.randn(1))
            for index, x in enumerate(on_card):
                assert x.is_cuda and x.is_musa and str(x.device) == "cuda:0", index
            for index, x in enumerate(on_host):
                assert not x.is_cuda and str(x.device) == "cpu", index
            assert card.cuda() is card and card.type() == "torch.cuda.FloatTensor"
            try:
                host.to("cuda:1")
            except RuntimeError as error:
                print(error)
        """)
        self.assertIn("invalid device ordinal", result.stdout)
        self.assertIn("warning: no kernel was launched", result.stderr)

    def test_seeds_autocast_and_training_work(self):
        self.check("""
            def draw(seed):
                seed(7)
                return torch.rand(3, device="cuda")
            assert draw(torch.cuda.manual_seed).equal(draw(torch.manual_seed))
            generator = torch.Generator(device="cuda").manual_seed(7)
            assert torch.rand(3, device="cuda", generator=generator).equal(draw(torch.manual_seed))

            class Double(torch.autograd.Function):
                @staticmethod
                @torch.amp.custom_fwd(device_type="cuda")
                def forward(context, x):
                    return 2 * x
                @staticmethod
                @torch.amp.custom_bwd(device_type="cuda")
                def backward(context, slope):
                    assert slope.is_cuda
                    return slope * torch.full((1,), 2, device="cuda")

            layer = torch.nn.Linear(2, 1, bias=False, device="cuda")
            before = layer.weight.detach().clone()
            with torch.autocast("cuda"), torch.cuda.stream(torch.cuda.Stream()):
                result = layer(torch.ones(1, 2, device="cuda"))
            assert result.dtype == torch.half
            Double.apply(result).sum().backward()
            torch.optim.SGD(layer.parameters(), lr=1).step()
            torch.cuda.synchronize()
            torch.testing.assert_close(layer.weight.detach(), before - 2)
        """)

    def test_an_extension_reaches_mublas_and_rebuilds_only_what_has_changed(self):
        for name, text in {
            "k.cu": EXTENSION,
            "b.cpp": BINDING,
            "factor.h": "#define FACTOR 2\n",
            "use.py": "import torch\nfrom torch.utils.cpp_extension import load\n"
            "x = torch.arange(9.0, device='cuda').view(3, 3)\n"
            "y = load('squares', ['k.cu', 'b.cpp'], build_directory='.').scaled_square(x)\n"
            "print('factor', (y / (x @ x)).unique().tolist(), y.is_cuda)\n",
        }.items():
            (self.root / name).write_text(text)
        subprocess.run(
            [MUSAPORT, "translate", "--no-semantic", "-i", self.root],
            check=True,
            capture_output=True,
        )

        def compiled(factor):
            result = self.run_under_toolkit("use.py")
            self.assertIn(f"factor [{factor}.0] True", result.stdout)
            self.assertIn("2 kernels were launched", result.stderr)
            return [name for name in ("k.mu", "b.cpp") if f"/{name} -o" in result.stdout]

        self.assertEqual(compiled(2), ["k.mu", "b.cpp"])
        self.assertEqual(compiled(2), [])
        (self.root / "factor.h").write_text("#define FACTOR 3\n")
        self.assertEqual(compiled(3), ["k.mu"])
