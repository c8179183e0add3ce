# The samples as a CUDA project. `musaport translate samples` ports this file too.
CUDA_PATH ?= /usr/local/cuda
NVCC := $(CUDA_PATH)/bin/nvcc
FLAGS := -std=c++17 -O2 -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90
PROGRAMS := $(patsubst %.cu,%,$(wildcard *.cu))

all: $(PROGRAMS)

%: %.cu common/check.cuh
	$(NVCC) $(FLAGS) $< -o $@

clean:
	rm -f $(PROGRAMS)

.PHONY: all clean
