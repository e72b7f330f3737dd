#pragma once

#include "GraphAttributes.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#define STAND_IN_PROPERTY(Type, name)                \
private:                                             \
    Type _##name{};                                  \
                                                     \
public:                                              \
    const Type& get_##name() const { return _##name; } \
    TensorAttributes& set_##name(const Type& value)  \
    {                                                \
        _##name = value;                             \
        return *this;                                \
    }

namespace hipdnn_frontend::graph
{

class TensorAttributes
{
    std::optional<int64_t> _uid;

    STAND_IN_PROPERTY(std::string, name)
    STAND_IN_PROPERTY(DataType, data_type)
    STAND_IN_PROPERTY(std::vector<int64_t>, dim)
    STAND_IN_PROPERTY(std::vector<int64_t>, stride)
    STAND_IN_PROPERTY(bool, is_virtual)

    bool has_uid() const { return _uid.has_value(); }
    int64_t get_uid() const { return _uid.value_or(0); }

    TensorAttributes& set_uid(int64_t uid)
    {
        _uid = uid;
        return *this;
    }

    TensorAttributes& fill_from_context(const GraphAttributes& graph)
    {
        const auto usual = _is_virtual ? graph.intermediate : graph.io;
        return set_data_type(_data_type == DataType::NOT_SET ? usual : _data_type);
    }

    Error validate() const
    {
        const bool isUnset = _data_type == DataType::NOT_SET || _dim.empty();
        HIPDNN_RETURN_IF_TRUE(isUnset, ErrorCode::ATTRIBUTE_NOT_SET, _name + " is incomplete");
        const bool isShape
            = _dim.size() == _stride.size() && *std::min_element(_dim.begin(), _dim.end()) > 0;
        HIPDNN_RETURN_IF_FALSE(isShape, ErrorCode::INVALID_VALUE, _name + " has a bad shape");
        return {};
    }
};

} // namespace hipdnn_frontend::graph
