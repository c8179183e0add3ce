# find_package(musaport) gives musaport::shim, and MUSAPORT_TOOLKIT_ROOT for the stand-in toolkit.
get_filename_component(MUSAPORT_TOOLKIT_ROOT "${CMAKE_CURRENT_LIST_DIR}/../../musaport" ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/musaport-targets.cmake")
