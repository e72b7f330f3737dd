# Runs rocsmith as part of a C++ build. `rocsmith hipdnn cmake` prints this file.
#
#   rocsmith_hipdnn_generate(
#       TARGET <target>
#       CONFIGS <config.yaml>...
#       [SCHEMAS <folder>]       # default: found from each config
#       [MODE <mode>]            # backend, frontend or full; default full
#       [OUTPUT_DIR <folder>])   # default: <current binary folder>/rocsmith
#
# Each op is generated into <OUTPUT_DIR>/<config's name> before <target> is built, and again when
# its config or one of its own schemas changes. A bad config or schema fails the build. A target
# that compiles gets the descriptors as sources and the generated folders as include paths; if
# there is no such target, a custom one is made.

include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.25)

function(rocsmith_hipdnn_generate)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;SCHEMAS;MODE;OUTPUT_DIR" "CONFIGS")
    if(NOT arg_TARGET OR NOT arg_CONFIGS OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: rocsmith_hipdnn_generate(TARGET <target> CONFIGS <config>...)")
    endif()
    find_program(ROCSMITH_EXECUTABLE rocsmith REQUIRED)
    if(NOT arg_MODE)
        set(arg_MODE full)
    endif()
    if(NOT arg_OUTPUT_DIR)
        set(arg_OUTPUT_DIR rocsmith)
    endif()
    cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIR BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    if(NOT TARGET ${arg_TARGET})
        add_custom_target(${arg_TARGET} ALL)
    endif()
    get_target_property(type ${arg_TARGET} TYPE)

    foreach(config IN LISTS arg_CONFIGS)
        cmake_path(ABSOLUTE_PATH config NORMALIZE)
        cmake_path(GET config STEM op)
        set(folder "${arg_OUTPUT_DIR}/${op}")
        set(command "${ROCSMITH_EXECUTABLE}" hipdnn generate
            --config "${config}" --output-dir "${folder}" --mode ${arg_MODE})
        if(arg_SCHEMAS)
            cmake_path(ABSOLUTE_PATH arg_SCHEMAS NORMALIZE)
            list(APPEND command --schemas "${arg_SCHEMAS}")
        endif()

        # The config decides the files' names, so a change to it configures again.
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${config}")
        execute_process(COMMAND ${command} --list
            RESULT_VARIABLE failed OUTPUT_VARIABLE files ERROR_VARIABLE diagnostics
            OUTPUT_STRIP_TRAILING_WHITESPACE)
        if(failed)
            message(NOTICE "${diagnostics}")
            message(FATAL_ERROR "rocsmith refused ${config}")
        endif()
        string(REPLACE "\n" ";" files "${files}")

        # Unchanged files keep their times, so only the stamp shows that the command has run.
        set(stamp "${folder}/generated.stamp")
        add_custom_command(
            OUTPUT "${stamp}"
            BYPRODUCTS ${files}
            COMMAND ${command} --force --depfile "${folder}/generated.d" --depfile-target "${stamp}"
            COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
            DEPENDS "${config}" "${ROCSMITH_EXECUTABLE}"
            DEPFILE "${folder}/generated.d"
            COMMENT "Generating hipDNN operation ${op}"
            VERBATIM)
        target_sources(${arg_TARGET} PRIVATE "${stamp}")

        if(NOT type STREQUAL "UTILITY")
            set(scope INTERFACE)
            if(NOT type STREQUAL "INTERFACE_LIBRARY")
                set(scope PUBLIC)
                list(FILTER files INCLUDE REGEX "/backend/src/descriptors/[^/]+[.]cpp$")
                target_sources(${arg_TARGET} PRIVATE ${files})
            endif()
            foreach(root backend/include backend/src backend/src/descriptors frontend/include
                    flatbuffers_sdk/include test_sdk/include)
                target_include_directories(${arg_TARGET} BEFORE
                    ${scope} "$<BUILD_INTERFACE:${folder}/${root}>")
            endforeach()
        endif()
    endforeach()
endfunction()
