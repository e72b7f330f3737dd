add_library(
    hipdnn_backend_private STATIC
    descriptors/DataTypeConversion.cpp
    descriptors/DescriptorAttributeUtils.cpp
    descriptors/DescriptorFactory.cpp
    descriptors/GraphDescriptor.cpp
    descriptors/NodeFactory.cpp
    descriptors/TensorDescriptor.cpp
    HipdnnBackend.cpp
)
target_include_directories(hipdnn_backend_private PUBLIC .)
target_link_libraries(hipdnn_backend_private PUBLIC hipdnn_flatbuffers_sdk)

# What the frontend links to. It shows neither the backend's headers nor those of FlatBuffers.
add_library(hipdnn_backend INTERFACE)
target_link_libraries(hipdnn_backend INTERFACE $<LINK_ONLY:hipdnn_backend_private>)
