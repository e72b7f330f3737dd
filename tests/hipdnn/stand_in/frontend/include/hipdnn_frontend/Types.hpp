#pragma once

#include <HipdnnDataType.h>

#include <hipdnn_frontend/Error.hpp>
#include <optional>
#include <utility>

namespace hipdnn_frontend
{

enum class DataType
{
    NOT_SET,
    FLOAT,
    DOUBLE,
    HALF,
    INT32,
    BFLOAT16,
};
typedef DataType DataType_t; ///< cuDNN's spelling

inline std::optional<hipdnnDataType_t> toHipdnnDataType(const DataType& type)
{
    if(type == DataType::NOT_SET)
    {
        return std::nullopt;
    }
    return static_cast<hipdnnDataType_t>(static_cast<int>(type) - 1);
}

inline std::pair<DataType, Error> fromHipdnnDataType(hipdnnDataType_t type)
{
    return {static_cast<DataType>(static_cast<int>(type) + 1), {}};
}

} // namespace hipdnn_frontend
