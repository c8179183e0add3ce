execute_process(COMMAND "${CMAKE_MUSA_COMPILER}" --version RESULT_VARIABLE _musa_failed
                OUTPUT_QUIET ERROR_VARIABLE _musa_error)
if(_musa_failed)
  message(FATAL_ERROR "${CMAKE_MUSA_COMPILER} does not run: ${_musa_failed} ${_musa_error}")
endif()
