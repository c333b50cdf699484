# libFuzzer comes with clang, which need not be the project's compiler, so these programs have rules of their own. Each
# test runs one fuzzer for a fixed number of inputs from a fixed seed; docs/testing.md says how to run them for longer.
option(ACCC_FUZZ_DEEPLY "Optimise the fuzzers, and instrument the passes and targets too" OFF)
find_program(FUZZ_COMPILER clang HINTS ${LLVM_PREFIX}/bin)
if(FUZZ_COMPILER)
    execute_process(COMMAND ${FUZZ_COMPILER} -print-file-name=libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a
        OUTPUT_VARIABLE fuzzer_library OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT IS_ABSOLUTE "${fuzzer_library}")
    message(STATUS "Leaving out the fuzzers, which need clang and libFuzzer (Debian: clang-19, libclang-rt-19-dev)")
    return()
endif()

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(includes ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include ${LLVM_PREFIX}/include)
list(TRANSFORM includes PREPEND -I)

# Sets `result` to an archive of the files that match the patterns. A fuzzer's own functions take precedence over it.
function(accc_instrument result)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
    foreach(source IN LISTS sources)
        string(MAKE_C_IDENTIFIER ${source} name)
        add_custom_command(OUTPUT ${name}.o DEPENDS ${PROJECT_SOURCE_DIR}/${source} DEPFILE ${name}.d VERBATIM
            COMMAND ${FUZZ_COMPILER} ${sanitizers} ${includes} -O$<BOOL:${ACCC_FUZZ_DEEPLY}> -gline-tables-only
                -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/untraced
                -D_GNU_SOURCE -DARENA_BLOCK_BYTES=0 -MD -MF ${name}.d -c ${PROJECT_SOURCE_DIR}/${source} -o ${name}.o)
        list(APPEND objects ${name}.o)
    endforeach()
    add_library(${result} STATIC ${objects})
    set_target_properties(${result} PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# The remaining arguments are the libraries to link, as targets or as flags.
function(accc_add_fuzzer name runs)
    accc_instrument(fuzz_${name}_entry test/fuzz/${name}.c)
    foreach(library fuzz_${name}_entry ${ARGN})
        if(TARGET ${library})
            list(APPEND needed ${library})
            set(library $<TARGET_FILE:${library}>)
        endif()
        list(APPEND libraries ${library})
    endforeach()
    add_custom_command(OUTPUT ${name} DEPENDS ${needed} VERBATIM
        COMMAND ${FUZZ_COMPILER} ${sanitizers} ${libraries} -o ${name})
    add_custom_target(fuzz_${name} ALL DEPENDS ${name})
    add_test(NAME fuzz/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${CMAKE_CURRENT_BINARY_DIR}/${name}
        -seed=1 -runs=${runs})
    set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz TIMEOUT 900)
endfunction()

# Instrumenting the later layers takes longer than the brief runs do.
if(ACCC_FUZZ_DEEPLY)
    accc_instrument(fuzz_layers frontend/*.c support/*.c lowering/*.c targets/*.c)
else()
    accc_instrument(fuzz_layers frontend/directive.c frontend/directives/*.c frontend/scan/*.c support/*.c)
endif()
accc_instrument(fuzz_options driver/options/*.c driver/report.c driver/strings.c)

accc_add_fuzzer(command_line 1000 fuzz_options fuzz_layers)
accc_add_fuzzer(directives 2500 fuzz_layers accc_frontend)
accc_add_fuzzer(translation 80 -Wl,--start-group fuzz_layers accc_targets accc_lowering accc_frontend -Wl,--end-group
    ${LibClang_LIBRARY} ${ISL_LINK_LIBRARIES} ${JANSSON_LINK_LIBRARIES})

# Never built: it gives the linter these files' commands.
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL command_line.c directives.c translation.c)
