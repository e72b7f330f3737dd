#pragma once

#ifndef HIPDNN_FLATBUFFERS_SDK_SKIP_JSON_LIB

#include <hipdnn_flatbuffers_sdk/data_objects/graph_generated.h>
#include <hipdnn_flatbuffers_sdk/utilities/json/Common.hpp>

namespace hipdnn_flatbuffers_sdk::data_objects
{
NLOHMANN_JSON_SERIALIZE_ENUM(
    NodeAttributes,
    {{NodeAttributes::CustomOpAttributes, "CustomOpAttributes"},
     {NodeAttributes::NONE, ""}})

inline void to_json(nlohmann::json& nodeJson, const data_objects::Node& node)
{
    switch(node.attributes_type())
    {
    case data_objects::NodeAttributes::CustomOpAttributes:
        break;
    default:
        throw std::runtime_error("no JSON for this node");
    }
    nodeJson["type"] = node.attributes_type();
}
}

namespace hipdnn_flatbuffers_sdk::json
{
template <>
inline auto to<data_objects::Node>(flatbuffers::FlatBufferBuilder& builder,
                                   const nlohmann::json& entry)
{
    const auto type = entry.at("type").get<data_objects::NodeAttributes>();
    const flatbuffers::Offset<void> node = [&]() {
        switch(type)
        {
        case data_objects::NodeAttributes::CustomOpAttributes:
            return data_objects::CreateCustomOpAttributes(builder).Union();
        default:
            throw std::runtime_error("no node for this JSON");
        }
    }();
    return data_objects::CreateNodeDirect(builder, "", data_objects::DataType::UNSET, type, node);
}
}

#endif // HIPDNN_FLATBUFFERS_SDK_SKIP_JSON_LIB
