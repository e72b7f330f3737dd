#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace hipdnn_data_sdk::utilities
{

/// Order 0 is the dimension that varies fastest.
inline std::vector<int64_t> extractStrideOrder(const std::vector<int64_t>& strides)
{
    std::vector<int64_t> order(strides.size());
    for(size_t axis = 0; axis < strides.size(); ++axis)
    {
        for(size_t other = 0; other < strides.size(); ++other)
        {
            const bool tied = strides[other] == strides[axis];
            order[axis] += (tied ? other > axis : strides[other] < strides[axis]) ? 1 : 0;
        }
    }
    return order;
}

inline std::vector<int64_t> generateStrides(const std::vector<int64_t>& dims,
                                            const std::vector<int64_t>& order)
{
    std::vector<int64_t> strides(dims.size(), 1);
    for(size_t axis = 0; axis < dims.size(); ++axis)
    {
        for(size_t other = 0; other < dims.size(); ++other)
        {
            strides[axis] *= order.at(other) < order.at(axis) ? dims[other] : 1;
        }
    }
    return strides;
}

inline std::vector<int64_t> generateStrides(const std::vector<int64_t>& dims)
{
    return generateStrides(dims, extractStrideOrder(std::vector<int64_t>(dims.size())));
}

} // namespace hipdnn_data_sdk::utilities
