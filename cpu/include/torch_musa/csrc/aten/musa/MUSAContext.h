#include <ATen/Context.h>
#include <torch_musa/csrc/aten/musa/MUSAContextLight.h>
