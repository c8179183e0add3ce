// From musaport: opens each C++ header of this folder, and leave.h closes it. In between, the
// program's macros are hidden, and the linkage is C++ even inside an extern "C" block.
// The hidden names:
extern "C++" {
