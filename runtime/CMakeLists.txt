# libacc, shared and static. Both show the linker only the names of its public headers, so that the rest cannot
# collide with a user's.
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET GLOBAL hwloc)

# The process that builds OpenCL programs ahead. It is not installed: libacc carries it inside itself.
add_executable(accc-builder builder/main.c)
target_link_libraries(accc-builder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(accc-builder PRIVATE -s)
set_target_properties(accc-builder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/runtime)

# accc_add_runtime_objects(<target> [<option>...]): libacc's object files, built and linked with these options too.
function(accc_add_runtime_objects target)
    set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/libacc)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    file(GLOB device_library CONFIGURE_DEPENDS ${folder}/opencl/library/*.cl)
    add_library(${target} OBJECT ${sources})
    accc_embed(${target} opencl_library_text FILES ${device_library})
    accc_embed(${target} ceilings_kernels_text FILES ${folder}/profile/ceilings/kernels.cl)
    set(builder ${PROJECT_BINARY_DIR}/runtime/accc-builder)
    add_dependencies(${target} accc-builder)
    set_source_files_properties(${folder}/opencl/program/spawn.c PROPERTIES
        COMPILE_DEFINITIONS BUILDER_PATH="${builder}" OBJECT_DEPENDS ${builder})
    # These loops measure the processor, so they must be at their fastest in every build.
    set_source_files_properties(${folder}/profile/ceilings/loops.c PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
    target_compile_definitions(${target} PRIVATE ACCC_VERSION="${PROJECT_VERSION}")
    # The few thread-local variables are on the launch path, and fit the room that the loader keeps for dlopen.
    target_compile_options(${target} PRIVATE -ftls-model=initial-exec -fno-semantic-interposition PUBLIC ${ARGN})
    target_link_options(${target} PUBLIC ${ARGN})
    target_link_libraries(${target} PUBLIC PkgConfig::HWLOC Threads::Threads ${CMAKE_DL_LIBS} m)
endfunction()

accc_add_runtime_objects(acc_objects)

add_library(acc SHARED)
target_link_libraries(acc PRIVATE acc_objects)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/libacc/exports.map)
# Its threads outlive a dlclose of whatever loaded it, so it is never unloaded.
target_link_options(acc PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete LINKER:-z,defs)
set_target_properties(acc PROPERTIES VERSION 2.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH} SOVERSION 2
    LINK_DEPENDS ${exports})

# It is linked with the objects, since it reports what libacc keeps to itself.
file(GLOB info_sources CONFIGURE_DEPENDS info/*.c)
add_executable(accc-info ${info_sources})
target_compile_definitions(accc-info PRIVATE ACCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(accc-info PRIVATE acc_objects)
install(TARGETS accc-info DESTINATION bin)

set(merged ${CMAKE_CURRENT_BINARY_DIR}/libacc.o)
add_custom_command(OUTPUT ${merged}
    COMMAND ${CMAKE_LINKER} -r -o ${merged} $<TARGET_OBJECTS:acc_objects>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=acc_* --keep-global-symbol=accc_* ${merged}
    DEPENDS acc_objects $<TARGET_OBJECTS:acc_objects>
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

install(TARGETS acc acc_static LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(FILES ${private}/libacc_unwrapped.a DESTINATION lib/accc)
install(DIRECTORY ${private}/shims DESTINATION lib/accc)
install(FILES ${headers} DESTINATION include)
