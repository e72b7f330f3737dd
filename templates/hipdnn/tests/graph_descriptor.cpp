{%- let suite = "TestGraphDescriptor{}"|format(op.name) -%}
{% include "../parts/banner.txt" %}

#include "descriptors/GraphDescriptor.hpp"
#include "descriptors/NodeFactory.hpp"
#include "mocks/MockHandle.hpp"
#include <hipdnn_flatbuffers_sdk/utilities/json/Graph.hpp>

{% include "parts/backend_head.cpp" %}

namespace
{

class {{ suite }} : public ::testing::Test
{
protected:
{% include "parts/backend_fixture.cpp" %}

{% include "parts/c_api.cpp" %}

    std::vector<uint8_t> serialize(const Data& data)
    {
        const auto operation = finalized(data);
        hipdnnBackendDescriptor_t operations = operation.get();
        hipdnnHandle_t handle = &_mockHandle;

        const auto graph = createDescriptor<GraphDescriptor>();
        graph->setAttribute(HIPDNN_ATTR_OPERATIONGRAPH_HANDLE, HIPDNN_TYPE_HANDLE, 1, static_cast<const void*>(&handle));
        graph->setAttribute(HIPDNN_ATTR_OPERATIONGRAPH_OPS, HIPDNN_TYPE_BACKEND_DESCRIPTOR, 1, static_cast<const void*>(&operations));
        graph->finalize();

        const auto serialized = graph->asDescriptor<GraphDescriptor>()->getSerializedGraph();
        const auto* bytes = static_cast<const uint8_t*>(serialized.ptr);
        return {bytes, bytes + serialized.size};
    }

#ifndef HIPDNN_FLATBUFFERS_SDK_SKIP_JSON_LIB
    nlohmann::json jsonOf(const Data& data)
    {
        const auto bytes = serialize(data);
        const nlohmann::json entry = *sdk::GetGraph(bytes.data())->nodes()->Get(0);
        return nlohmann::json::parse(entry.dump());
    }

    static sdk::NodeT nodeOf(const nlohmann::json& entry)
    {
        flatbuffers::FlatBufferBuilder builder;
        builder.Finish(hipdnn_flatbuffers_sdk::json::to<sdk::Node>(builder, entry));
        sdk::NodeT node;
        flatbuffers::GetRoot<sdk::Node>(builder.GetBufferPointer())->UnPackTo(&node);
        return node;
    }
{%- if json.is_some() %}

    static void expectRefusal(const nlohmann::json& entry, const std::string& key)
    {
        std::string message;
        try
        {
            nodeOf(entry);
        }
        catch(const std::runtime_error& error)
        {
            message = error.what();
        }
        EXPECT_NE(message.find("`" + key + "`"), std::string::npos) << entry.dump();
    }
{%- endif %}
#endif

    MockHandle _mockHandle;
};

TEST_F({{ suite }}, SerializesToAValidBufferThatLiftsAgain)
{
    for(const auto& [name, data] : variants())
    {
        SCOPED_TRACE(name);
        const auto bytes = serialize(data);
        flatbuffers::Verifier verifier(bytes.data(), bytes.size());
        ASSERT_TRUE(sdk::VerifyGraphBuffer(verifier));

        const auto graph = sdk::UnPackGraph(bytes.data());
        ASSERT_EQ(graph->nodes.size(), 1U);
        const auto& node = *graph->nodes[0];
        expectData(node.attributes.As{{ op.table }}(), data);
{%- if op.compute.is_some() %}
        EXPECT_EQ(node.compute_data_type, sdk::DataType::HALF);
{%- endif %}

        EXPECT_EQ(graph->tensors.size(), uidsOf(data).size());
        for(const auto& tensor : graph->tensors)
        {
            const auto given = _tensors.at(tensor->uid)->asDescriptor<TensorDescriptor>();
            EXPECT_EQ(tensor->data_type, given->getData().data_type);
            EXPECT_EQ(tensor->dims, given->getData().dims);
            EXPECT_EQ(tensor->strides, given->getData().strides);
        }

        const auto lifted = {{ op.class }}::fromNode(node, NodeFactory::buildTensorMap(graph->tensors));
        expectData(&lifted->getData(), data);
        EXPECT_EQ(lifted->buildNode()->name, "named");
    }
}

#ifndef HIPDNN_FLATBUFFERS_SDK_SKIP_JSON_LIB
TEST_F({{ suite }}, SurvivesJson)
{
    for(const auto& [name, data] : variants())
    {
        SCOPED_TRACE(name);
        const auto entry = jsonOf(data);
        EXPECT_EQ(entry.at("type"), "{{ op.table }}");
        expectData(nodeOf(entry).attributes.As{{ op.table }}(), data);
    }
}
{%- if let Some(json) = json %}

TEST_F({{ suite }}, ReadsJsonInAnyGroupOrNamesTheKey)
{
    struct Key
    {
        std::string group;
        std::string name;
        bool isOptional;
    };
    const std::vector<Key> keys = {
{%- for field in json.fields %}
        {"{% if let Some(group) = field.group %}/{{ group }}{% endif %}", "{{ field.key }}", {{ field.is_nullable }}},
{%- endfor %}
    };
    const auto data = variants().back().second;
    const auto written = jsonOf(data);
    for(const auto& key : keys)
    {
        SCOPED_TRACE(key.name);
        auto entry = written;
        auto& group = entry.at(nlohmann::json::json_pointer(key.group));
        const auto value = group.at(key.name);
        group.erase(key.name);
        if(!key.isOptional)
        {
            expectRefusal(entry, key.name);
        }

        entry["elsewhere"][key.name] = value;
        expectData(nodeOf(entry).attributes.As{{ op.table }}(), data);

        entry["elsewhere"][key.name] = nlohmann::json::array({"no", "field", "takes", 0.5});
        expectRefusal(entry, key.name);
    }

    for(const auto* path : {"/misspelt", "/attributes/misspelt", "/elsewhere/misspelt"})
    {
        SCOPED_TRACE(path);
        auto entry = written;
        entry[nlohmann::json::json_pointer(path)] = 1;
        expectRefusal(entry, "misspelt");
    }
}
{%- endif %}
#endif

} // namespace
