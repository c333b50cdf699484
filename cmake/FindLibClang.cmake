# Finds libclang 19 or later and defines LibClang::LibClang. Set LLVM_PREFIX to choose an installation; the tests
# take lit and FileCheck from the same one.
find_path(LLVM_PREFIX include/clang-c/Index.h
    HINTS /usr/lib/llvm-19 /usr/lib/llvm-20 /usr/lib/llvm-21 /usr/lib/llvm-22
    PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
    DOC "Prefix of the LLVM installation that provides libclang")
find_library(LibClang_LIBRARY clang HINTS ${LLVM_PREFIX}/lib ${LLVM_PREFIX}/lib64)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibClang REQUIRED_VARS LibClang_LIBRARY LLVM_PREFIX)

if(LibClang_FOUND AND NOT TARGET LibClang::LibClang)
    add_library(LibClang::LibClang UNKNOWN IMPORTED)
    set_target_properties(LibClang::LibClang PROPERTIES
        IMPORTED_LOCATION ${LibClang_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${LLVM_PREFIX}/include)
endif()
