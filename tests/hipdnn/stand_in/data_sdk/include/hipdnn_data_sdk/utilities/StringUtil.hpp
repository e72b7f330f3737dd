#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hipdnn_data_sdk::utilities
{

inline std::string vecToString(const std::vector<int64_t>& values)
{
    std::string text;
    for(const auto value : values)
    {
        text += (text.empty() ? "" : ", ") + std::to_string(value);
    }
    return "[" + text + "]";
}

} // namespace hipdnn_data_sdk::utilities
