# libacc and the libraries beside it. They show the linker only the names of the public headers, and prefixed ones that
# they need of each other, so that none can collide with a user's. libacc.a holds them all.
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET GLOBAL hwloc)

# The process that builds OpenCL programs ahead. It is not installed: libacc carries it inside itself.
add_executable(accc-builder builder/main.c)
target_link_libraries(accc-builder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(accc-builder PRIVATE -s)
set_target_properties(accc-builder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/runtime)

set(ACCC_SOVERSION 2 CACHE INTERNAL "")
set(ACCC_EXTENSIONS profile tools check managed split parts packets CACHE INTERNAL "")
find_library(JANSSON_ARCHIVE libjansson.a HINTS ${JANSSON_LIBRARY_DIRS} REQUIRED)

# accc_add_runtime_objects(<target> <parts> [<option>...]): the object files of these parts, which are "core" or
# extensions, built and linked with these options too.
function(accc_add_runtime_objects target parts)
    set(runtime ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    set(drivers ${runtime}/libacc/drivers)
    add_library(${target} OBJECT)
    foreach(part IN LISTS parts)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${runtime}/extensions/${part}/*.c)
        if(part STREQUAL "core")
            file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${runtime}/libacc/*.c)
            list(FILTER sources EXCLUDE REGEX "/drivers/([^/]*/)?ceilings/[^/]*$")
            file(GLOB device_library CONFIGURE_DEPENDS ${drivers}/opencl/library/*.cl)
            accc_embed(${target} opencl_library_text FILES ${device_library})
            add_dependencies(${target} accc-builder)
        elseif(part STREQUAL "profile")
            file(GLOB ceilings CONFIGURE_DEPENDS ${drivers}/ceilings/*.c ${drivers}/*/ceilings/*.c)
            list(APPEND sources ${ceilings})
            accc_embed(${target} ceilings_kernels_text FILES ${drivers}/opencl/ceilings/kernels.cl)
        endif()
        target_sources(${target} PRIVATE ${sources})
    endforeach()
    set(builder ${PROJECT_BINARY_DIR}/runtime/accc-builder)
    set_source_files_properties(${drivers}/opencl/program/spawn.c PROPERTIES
        COMPILE_DEFINITIONS BUILDER_PATH="${builder}" OBJECT_DEPENDS ${builder})
    # These loops measure the processor, so they must be at their fastest in every build.
    set_source_files_properties(${drivers}/cpu/ceilings/loops.c PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
    target_compile_definitions(${target} PRIVATE ACCC_VERSION="${PROJECT_VERSION}" ACCC_SOVERSION="${ACCC_SOVERSION}")
    target_include_directories(${target} PRIVATE ${JANSSON_INCLUDE_DIRS})
    # The few thread-local variables are on the launch path or in a signal handler, and fit the room that the loader
    # keeps for dlopen.
    target_compile_options(${target} PRIVATE -ftls-model=initial-exec -fno-semantic-interposition
        PUBLIC "SHELL:-include \"${runtime}/libacc/shared_names.h\"" ${ARGN})
    target_link_options(${target} PUBLIC ${ARGN})
    target_link_libraries(${target} PUBLIC PkgConfig::HWLOC Threads::Threads ${CMAKE_DL_LIBS} m)
endfunction()

# accc_add_runtime_library(<name> <part>): lib<name>.so.N, from the objects of one part.
function(accc_add_runtime_library name part)
    accc_add_runtime_objects(${name}_objects ${part})
    add_library(${name} SHARED)
    target_link_libraries(${name} PRIVATE ${name}_objects)
    # Their threads and hooks outlive a dlclose of whatever loaded them, so they are never unloaded.
    target_link_options(${name} PRIVATE LINKER:--version-script=${exports} LINKER:--dynamic-list=${replaceable}
        LINKER:-z,nodelete LINKER:-z,defs LINKER:--as-needed)
    set_target_properties(${name} PROPERTIES SUFFIX .so.${ACCC_SOVERSION} LINK_DEPENDS "${exports};${replaceable}"
        BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN)
    install(TARGETS ${name} LIBRARY DESTINATION lib)
endfunction()

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/libacc/exports.map)
set(replaceable ${CMAKE_CURRENT_SOURCE_DIR}/libacc/replaceable.list)
accc_add_runtime_library(acc core)
set(object_targets acc_objects)
foreach(extension IN LISTS ACCC_EXTENSIONS)
    accc_add_runtime_library(acc_${extension} ${extension})
    target_link_libraries(acc_${extension} PRIVATE acc)
    list(APPEND object_targets acc_${extension}_objects)
endforeach()
list(TRANSFORM object_targets REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE all_objects)
# A private copy, since a program may have functions of the same names, or give Jansson an allocator of its own.
target_link_libraries(acc_tools PRIVATE ${JANSSON_ARCHIVE})
configure_file(libacc.so.in ${PROJECT_BINARY_DIR}/lib/libacc.so @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lib/libacc.so DESTINATION lib)

# Everything, for programs that reach libacc's own functions.
add_library(acc_whole INTERFACE)
add_dependencies(acc_whole ${object_targets})
target_sources(acc_whole INTERFACE ${all_objects})
target_link_libraries(acc_whole INTERFACE acc_objects PkgConfig::JANSSON)

# It is linked with the objects, since it reports what libacc keeps to itself.
file(GLOB info_sources CONFIGURE_DEPENDS info/*.c)
add_executable(accc-info ${info_sources})
target_compile_definitions(accc-info PRIVATE ACCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(accc-info PRIVATE acc_whole)
install(TARGETS accc-info DESTINATION bin)

# It also holds the part of Jansson that the tools use, so that a program needs no further library.
set(merged ${CMAKE_CURRENT_BINARY_DIR}/libacc.o)
add_custom_command(OUTPUT ${merged}
    COMMAND ${CMAKE_LINKER} -r -o ${merged} ${all_objects} ${JANSSON_ARCHIVE}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=acc_* --keep-global-symbol=accc_[a-z]*
        --keep-global-symbol=__pgi_* ${merged}
    DEPENDS ${object_targets} ${all_objects}
    COMMENT "Merging libacc's objects"
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(acc_static STATIC ${merged})
set_target_properties(acc_static PROPERTIES OUTPUT_NAME acc LINKER_LANGUAGE C)
target_link_libraries(acc_static INTERFACE PkgConfig::HWLOC Threads::Threads ${CMAKE_DL_LIBS} m)

# accc_add_shim(<name> <source>...): lib/accc/<name>.o, which accc links into the programs that need it.
set(private ${PROJECT_BINARY_DIR}/lib/accc)
function(accc_add_shim name)
    add_library(${name}_objects OBJECT ${ARGN})
    set_target_properties(${name}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
    add_custom_command(OUTPUT ${private}/${name}.o
        COMMAND ${CMAKE_LINKER} -r -o ${private}/${name}.o $<TARGET_OBJECTS:${name}_objects>
        DEPENDS ${name}_objects $<TARGET_OBJECTS:${name}_objects>
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${name}_shim DEPENDS ${private}/${name}.o)
    add_dependencies(acc ${name}_shim)
    install(FILES ${private}/${name}.o DESTINATION lib/accc)
endfunction()

file(GLOB managed_sources CONFIGURE_DEPENDS shims/managed/*.c)
accc_add_shim(managed ${managed_sources})
accc_add_shim(static_program shims/static_program.c)

# An archive, which serves only what no library before it has defined.
add_library(serial_openmp STATIC shims/serial_openmp.c)
set_target_properties(serial_openmp PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF
    ARCHIVE_OUTPUT_DIRECTORY ${private})
add_dependencies(acc serial_openmp)
install(TARGETS serial_openmp DESTINATION lib/accc)

# With managed memory the linker wraps the C library's allocation functions, so a static libacc needs a form that
# reaches the real ones.
set(allocators malloc calloc realloc reallocarray aligned_alloc memalign valloc posix_memalign strdup strndup)
list(TRANSFORM allocators REPLACE ".+" "--redefine-sym=\\0=__real_\\0")
add_custom_command(OUTPUT ${private}/libacc_unwrapped.a
    COMMAND ${CMAKE_OBJCOPY} ${allocators} $<TARGET_FILE:acc_static> ${private}/libacc_unwrapped.a
    DEPENDS acc_static
    VERBATIM)
add_custom_target(acc_unwrapped ALL DEPENDS ${private}/libacc_unwrapped.a)

# The MPI layer is installed as source. Building it here only checks it.
file(GLOB mpi_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} shims/mpi/* shims/shims.h)
foreach(source IN LISTS mpi_sources)
    configure_file(${source} ${private}/${source} COPYONLY)
endforeach()
pkg_check_modules(MPI QUIET IMPORTED_TARGET mpi-c)
if(MPI_FOUND AND BUILD_TESTING)
    list(FILTER mpi_sources EXCLUDE REGEX "layer.c$")
    add_library(mpi_shim OBJECT ${mpi_sources})
    target_link_libraries(mpi_shim PRIVATE PkgConfig::MPI)
endif()

file(GLOB headers CONFIGURE_DEPENDS include/*.h)
foreach(header IN LISTS headers)
    cmake_path(GET header FILENAME name)
    configure_file(${header} ${PROJECT_BINARY_DIR}/include/${name} COPYONLY)
endforeach()

install(TARGETS acc_static ARCHIVE DESTINATION lib)
install(FILES ${private}/libacc_unwrapped.a DESTINATION lib/accc)
install(DIRECTORY ${private}/shims DESTINATION lib/accc)
install(FILES ${headers} DESTINATION include)
