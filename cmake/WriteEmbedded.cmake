# The build step behind accc_embed: writes FILES to OUTPUT as the C array SYMBOL.
set(text "")
foreach(file IN LISTS FILES)
    file(READ ${file} contents)
    string(APPEND text "${contents}")
endforeach()

if(STRIP_DIRECTIVES)
    string(REGEX REPLACE "\n#(ifndef|define|endif)[^\n]*" "" text "\n${text}")
    string(SUBSTRING "${text}" 1 -1 text)
endif()

string(HEX "${text}" bytes)
string(REPEAT "." 32 line)
string(REGEX REPLACE "(${line})" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE ${OUTPUT} "const char ${SYMBOL}[] = {\n${bytes}0};\n")
