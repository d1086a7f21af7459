# find_package(llspec) gives:
#
#   llspec::headers    an interface target for llspec.h
#
#   llspec_add_library(<name> <source>...
#                      [LANES <count>...] [VARIANTS <name:key=value,...>...]
#                      [CONFIG <llspec.toml>] [OPTIONS <llspec flag>...] [SPLIT <variant>...])
#
# The library is static, and puts the generated <name>.h on its users' include path. Set its
# definitions, include folders, options and standard as for any other target. llspec compiles
# the sources with clang, whichever compiler the project uses. SPLIT names every variant, and makes
# each a build action of its own.

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "llspec needs CMake 3.20 or newer")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

get_filename_component(_llspec_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
find_program(LLSPEC_EXECUTABLE llspec HINTS "${_llspec_prefix}/bin" DOC "The llspec command")
if(NOT LLSPEC_EXECUTABLE)
  set(llspec_FOUND FALSE)
  set(llspec_NOT_FOUND_MESSAGE "llspec is not on PATH. Install it, or set LLSPEC_EXECUTABLE.")
elseif(NOT TARGET llspec::headers)
  execute_process(COMMAND "${LLSPEC_EXECUTABLE}" runtime include
    OUTPUT_VARIABLE _llspec_include OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  add_library(llspec::headers INTERFACE IMPORTED)
  set_target_properties(llspec::headers PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_llspec_include}")
endif()

# The flags that CMake would give the compiler of `language` for `target`.
function(_llspec_compile_flags result target language)
  set(flags)
  if(CMAKE_${language}_COMPILER_TARGET)
    list(APPEND flags "--target=${CMAKE_${language}_COMPILER_TARGET}")
  elseif(CMAKE_CROSSCOMPILING)
    execute_process(COMMAND "${CMAKE_${language}_COMPILER}" -dumpmachine
      OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    list(APPEND flags "--target=${triple}")
  endif()
  if(CMAKE_SYSROOT)
    list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
  endif()
  separate_arguments(words NATIVE_COMMAND "${CMAKE_${language}_FLAGS}")
  list(APPEND flags ${words})
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${configuration}" upper)
    separate_arguments(words NATIVE_COMMAND "${CMAKE_${language}_FLAGS_${upper}}")
    list(TRANSFORM words REPLACE ".+" "$<$<CONFIG:${configuration}>:\\0>")
    list(APPEND flags ${words})
  endforeach()

  set(extensions "$<TARGET_PROPERTY:${target},${language}_EXTENSIONS>")
  set(dialect "-std=$<IF:$<OR:$<STREQUAL:${extensions},>,$<BOOL:${extensions}>>,gnu,c>")
  if(language STREQUAL "CXX")
    string(APPEND dialect "++")
  endif()
  set(standard "$<TARGET_PROPERTY:${target},${language}_STANDARD>")
  list(APPEND flags "$<$<BOOL:${standard}>:${dialect}${standard}>")
  string(TOLOWER "${language}_std_" feature)
  foreach(year 20 23 26) # Clang's default covers the older ones.
    set(needed "$<IN_LIST:${feature}${year},$<TARGET_PROPERTY:${target},COMPILE_FEATURES>>")
    list(APPEND flags "$<$<AND:${needed},$<NOT:$<IN_LIST:${standard},20$<SEMICOLON>23$<SEMICOLON>26>>>:${dialect}${year}>")
  endforeach()

  list(APPEND flags "$<$<BOOL:$<TARGET_PROPERTY:${target},POSITION_INDEPENDENT_CODE>>:-fPIC>")
  set(visibility "$<TARGET_PROPERTY:${target},${language}_VISIBILITY_PRESET>")
  list(APPEND flags "$<$<BOOL:${visibility}>:-fvisibility=${visibility}>")
  foreach(pair "INCLUDE_DIRECTORIES;-I" "COMPILE_DEFINITIONS;-D")
    list(POP_FRONT pair property flag)
    set(values "$<TARGET_PROPERTY:${target},${property}>")
    list(APPEND flags "$<$<BOOL:${values}>:${flag}$<JOIN:${values},$<SEMICOLON>${flag}>>")
  endforeach()
  list(APPEND flags "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# A rule that compiles `source` to bitcode that no pass has touched.
function(_llspec_add_bitcode target source bitcode)
  set(language CXX)
  if(source MATCHES "[.]c$")
    set(language C)
  endif()
  _llspec_compile_flags(flags ${target} ${language})
  get_filename_component(folder "${bitcode}" DIRECTORY)
  add_custom_command(OUTPUT "${bitcode}" DEPENDS "${source}" "${LLSPEC_EXECUTABLE}" DEPFILE "${bitcode}.d"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${LLSPEC_EXECUTABLE}" cc --ir ${flags} -MD -MF "${bitcode}.d" -o "${bitcode}" "${source}"
    COMMENT "Compiling ${source} for llspec" COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

function(llspec_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CONFIG" "LANES;VARIANTS;OPTIONS;SPLIT")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "llspec_add_library(${name}) needs a source file, before any keyword")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.llspec/$<CONFIG>")
  set(stem "${folder}/${name}")

  set(inputs)
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    if(source MATCHES "[.](ll|bc)$")
      list(APPEND inputs "${source}")
    elseif(NOT source MATCHES "[.](h|hh|hpp|hxx|inc|inl)$")
      # Two sources may have one name.
      list(LENGTH inputs position)
      get_filename_component(file "${source}" NAME)
      _llspec_add_bitcode(${name} "${source}" "${folder}/${position}-${file}.bc")
      list(APPEND inputs "${folder}/${position}-${file}.bc")
    endif()
  endforeach()

  list(TRANSFORM arg_LANES PREPEND "--lanes=")
  list(TRANSFORM arg_VARIANTS PREPEND "--variant=")
  set(config --no-config)
  if(arg_CONFIG)
    get_filename_component(arg_CONFIG "${arg_CONFIG}" ABSOLUTE)
    set(config "--config=${arg_CONFIG}")
  endif()
  set(command "${LLSPEC_EXECUTABLE}" ${inputs} --name ${name} -o "${folder}"
    ${config} ${arg_LANES} ${arg_VARIANTS} ${arg_OPTIONS})

  set(outputs)
  macro(_llspec_add_action what)
    cmake_parse_arguments(action "" "" "OUTPUT;FLAGS" ${ARGN})
    add_custom_command(OUTPUT ${action_OUTPUT} DEPENDS ${inputs} ${arg_CONFIG} DEPFILE "${folder}/${what}.d"
      COMMAND ${command} ${action_FLAGS} --depfile "${folder}/${what}.d"
      COMMENT "Specializing ${name} (${what})" VERBATIM)
    list(APPEND outputs ${action_OUTPUT})
  endmacro()
  if(arg_SPLIT)
    foreach(part IN LISTS arg_SPLIT)
      _llspec_add_action(${part} OUTPUT "${stem}.${part}.o" FLAGS --only ${part} --emit obj)
    endforeach()
    _llspec_add_action(base OUTPUT "${stem}.base.o" "${stem}.h" FLAGS --only base --emit obj,header)
  else()
    _llspec_add_action(all OUTPUT "${stem}.o" "${stem}.h" FLAGS --emit merged,header)
  endif()

  add_library(${name} STATIC ${outputs})
  set(language C)
  if(arg_UNPARSED_ARGUMENTS MATCHES "[.](cc|cpp|cxx|c[+][+]|C)(;|$)" OR NOT CMAKE_C_COMPILER_LOADED)
    set(language CXX)
  endif()
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} PUBLIC "$<BUILD_INTERFACE:llspec::headers>")
endfunction()

cmake_policy(POP)
