#pragma once

#include <hipdnn_flatbuffers_sdk/data_objects/data_types_generated.h>
#include <nlohmann/json.hpp>

namespace hipdnn_flatbuffers_sdk::json
{

template <class T>
inline auto to(flatbuffers::FlatBufferBuilder& builder, const nlohmann::json& entry);

} // namespace hipdnn_flatbuffers_sdk::json
