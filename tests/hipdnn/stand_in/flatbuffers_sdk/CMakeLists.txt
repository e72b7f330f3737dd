set(headers "${CMAKE_CURRENT_BINARY_DIR}/hipdnn_flatbuffers_sdk/data_objects")

if(HIPDNN_GENERATE_SDK_HEADERS)
    set(_hipdnn_flatbuffers_sdk_schemas
        schemas/convolution_common.fbs
        schemas/data_types.fbs
        schemas/resample_common.fbs
        schemas/graph.fbs
        schemas/tensor_attributes.fbs
        schemas/custom_op_attributes.fbs
    )
    list(TRANSFORM _hipdnn_flatbuffers_sdk_schemas REPLACE "schemas/(.*)[.]fbs"
        "${headers}/\\1_generated.h" OUTPUT_VARIABLE generated)
    add_custom_command(
        OUTPUT ${generated}
        COMMAND flatc --cpp --gen-object-api --gen-mutable --gen-compare --defaults-json
            --scoped-enums -o "${headers}" ${_hipdnn_flatbuffers_sdk_schemas}
        DEPENDS ${_hipdnn_flatbuffers_sdk_schemas}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

    set(scripts gen_cache_key gen_node_operands gen_op_schema_registry)
    set(stems cachekey node_operands op_schema_registry)
    foreach(script stem IN ZIP_LISTS scripts stems)
        add_custom_command(
            OUTPUT "${headers}/${stem}_generated.h"
            COMMAND python3 -B "${PROJECT_SOURCE_DIR}/scripts/${script}.py"
                "${headers}/${stem}_generated.h"
            # flatc makes the folder that the scripts write to.
            DEPENDS ${_hipdnn_flatbuffers_sdk_schemas} "${headers}/graph_generated.h")
        list(APPEND generated "${headers}/${stem}_generated.h")
    endforeach()
endif()

add_library(hipdnn_flatbuffers_sdk INTERFACE ${generated})
target_include_directories(hipdnn_flatbuffers_sdk SYSTEM INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
