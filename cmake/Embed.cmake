# accc_embed(<target> <symbol> [STRIP_DIRECTIVES] FILES <file>...)
#
# Adds `const char <symbol>[]` to the target: the files' text, one after another, and a NUL. STRIP_DIRECTIVES drops
# the #ifndef, #define and #endif lines, for headers that are pasted into preprocessed C.
function(accc_embed target symbol)
    cmake_parse_arguments(PARSE_ARGV 2 embed STRIP_DIRECTIVES "" FILES)
    set(files)
    foreach(file IN LISTS embed_FILES)
        cmake_path(ABSOLUTE_PATH file)
        list(APPEND files ${file})
    endforeach()

    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}/${symbol}.c)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DSTRIP_DIRECTIVES=${embed_STRIP_DIRECTIVES} "-DFILES=${files}"
                -DOUTPUT=${output} -P ${script}
        DEPENDS ${files} ${script}
        COMMENT "Embedding ${symbol}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
