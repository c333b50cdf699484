# What goes with the compiler, in the build tree and in an installation alike, and the Debian package.
set(private ${PROJECT_BINARY_DIR}/lib/accc)
file(MAKE_DIRECTORY ${private}/bin ${private}/include ${private}/replacements)

# The driver's include path. It cannot be PREFIX/include: other packages' headers lie there, and putting /usr/include
# ahead of the host compiler's own headers breaks their #include_next.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/include/*.h)
foreach(header IN LISTS headers)
    configure_file(${header} ${private}/include COPYONLY)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/driver/include/tgmath.h ${private}/replacements COPYONLY)

# accc acts as a C++ driver under any name with ++ in it.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK accc ${PROJECT_BINARY_DIR}/bin/accc++ SYMBOLIC)
file(CREATE_LINK accc.1 ${CMAKE_CURRENT_BINARY_DIR}/accc++.1 SYMBOLIC)

# Put this folder on PATH for Makefiles that test the compiler's name.
foreach(name pgcc nvc pgc++ nvc++)
    file(CREATE_LINK ../../../bin/accc ${private}/bin/${name} SYMBOLIC)
endforeach()

configure_file(accc.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/accc.pc @ONLY)

install(TARGETS accc DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/bin/accc++ DESTINATION bin)
install(TARGETS accc_translator DESTINATION lib/accc)
install(DIRECTORY ${private}/bin ${private}/include ${private}/replacements DESTINATION lib/accc)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/pkgconfig DESTINATION lib)
install(FILES ${PROJECT_SOURCE_DIR}/docs/accc.1 ${CMAKE_CURRENT_BINARY_DIR}/accc++.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/accc)
# The folders keep their names, so that the links between their pages hold.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION share/doc/accc
    PATTERN *.1 EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The accc developers")
set(CPACK_PACKAGE_DESCRIPTION
    "accc stands in for cc and compiles OpenACC 3.3 programs to pinned SIMD threads and to OpenCL kernels.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1, pocl-opencl-icd | opencl-icd, libhwloc-dev, g++")
include(CPack)
