#include <gtest/gtest.h>
#include <hipdnn_plugin_sdk/heuristics/EngineFeatures.hpp>

#include <set>

namespace
{
using namespace hipdnn_flatbuffers_sdk::data_objects;
namespace model = hipdnn_plugin_sdk::heuristics::detail;

[[maybe_unused]] void addTensor(GraphT& graph, int64_t uid, std::vector<int64_t> dims)
{
    graph.tensors.push_back(std::make_unique<TensorAttributesT>());
    graph.tensors.back()->uid = uid;
    graph.tensors.back()->dims = std::move(dims);
}

template <typename T>
void addNode(GraphT& graph, T attributes, DataType /*compute*/)
{
    graph.nodes.push_back(std::make_unique<NodeT>());
    graph.nodes.back()->attributes.Set(std::move(attributes));
}

TEST(TestEngineFeatures, EveryNodeTypeHasDeclaredWorkOrNoCountingConvention)
{
    struct Case
    {
        GraphT (*make)();
        double flops;
    };
    const std::vector<Case> cases = {
        {[] {
             GraphT graph;
             addNode(graph, CustomOpAttributesT(), DataType::FLOAT);
             return graph;
         },
         1.0},
    };

    const auto& uncounted = model::NO_COUNTING_CONVENTION;
    std::set<NodeAttributes> decided(uncounted.begin(), uncounted.end());
    for(const auto& [make, flops] : cases)
    {
        const auto made = make();
        flatbuffers::FlatBufferBuilder builder;
        builder.Finish(Graph::Pack(builder, &made));
        const auto& graph = *GetGraph(builder.GetBufferPointer());
        const auto& node = *graph.nodes()->Get(0);
        EXPECT_DOUBLE_EQ(model::logicalFlops(graph, node).value_or(0.0), flops);
        EXPECT_TRUE(decided.insert(node.attributes_type()).second);
    }
    EXPECT_EQ(decided.size(), std::size(EnumValuesNodeAttributes()));
}

} // namespace
