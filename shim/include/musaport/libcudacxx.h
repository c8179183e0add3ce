/* musa::std, musa::atomic and kin. Not a macro, because `musa` is a likely name for a variable,
   and not a namespace alias, because MUSA code opens namespaces of its own under this name. */
#if defined(__cplusplus) && !defined(MUSAPORT_LIBCUDACXX_H)
#define MUSAPORT_LIBCUDACXX_H

namespace cuda {}
namespace musa {
using namespace ::cuda;
} // namespace musa

#endif
