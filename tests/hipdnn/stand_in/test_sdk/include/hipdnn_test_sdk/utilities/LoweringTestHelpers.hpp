#pragma once

#include <gtest/gtest.h>
#include <hipdnn_flatbuffers_sdk/data_objects/graph_generated.h>
#include <hipdnn_frontend.hpp>

#include <cstdlib>
#include <fstream>

namespace hipdnn_tests
{

struct TestableGraphLowering : hipdnn_frontend::graph::Graph
{
    using Graph::lower;
};

/// With STAND_IN_GRAPHS set to a folder, it keeps the bytes there under the graph's name.
inline hipdnn_flatbuffers_sdk::data_objects::GraphT
    lowerAndDeserialize(TestableGraphLowering& graph, hipdnnHandle_t handle)
{
    std::vector<uint8_t> bytes;
    hipdnn_flatbuffers_sdk::data_objects::GraphT lowered;
    const auto error = graph.lower(handle, bytes);
    EXPECT_TRUE(error.is_good()) << error.err_msg;
    if(error.is_good())
    {
        hipdnn_flatbuffers_sdk::data_objects::GetGraph(bytes.data())->UnPackTo(&lowered);
    }
    if(const char* folder = std::getenv("STAND_IN_GRAPHS"))
    {
        std::ofstream(folder + ("/" + graph.graph_attributes.name), std::ios::binary)
            << std::string(bytes.begin(), bytes.end());
    }
    return lowered;
}

inline auto buildTensorMap(const hipdnn_flatbuffers_sdk::data_objects::GraphT& graph)
{
    std::unordered_map<int64_t, const hipdnn_flatbuffers_sdk::data_objects::TensorAttributesT*> map;
    for(const auto& tensor : graph.tensors)
    {
        map[tensor->uid] = tensor.get();
    }
    return map;
}

} // namespace hipdnn_tests
