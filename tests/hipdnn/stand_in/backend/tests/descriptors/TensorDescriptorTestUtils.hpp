#pragma once

#include "DescriptorTestUtils.hpp"
#include "descriptors/TensorDescriptor.hpp"

namespace hipdnn_backend::test_utilities
{

inline std::unique_ptr<HipdnnBackendDescriptor> createFinalizedTensor(int64_t uid,
                                                                      std::vector<int64_t> dims,
                                                                      std::vector<int64_t> strides,
                                                                      hipdnnDataType_t type)
{
    auto tensor = createDescriptor<TensorDescriptor>();
    const auto rank = static_cast<int64_t>(dims.size());
    tensor->setAttribute(HIPDNN_ATTR_TENSOR_UNIQUE_ID, HIPDNN_TYPE_INT64, 1, &uid);
    tensor->setAttribute(HIPDNN_ATTR_TENSOR_DIMENSIONS, HIPDNN_TYPE_INT64, rank, dims.data());
    tensor->setAttribute(HIPDNN_ATTR_TENSOR_STRIDES, HIPDNN_TYPE_INT64, rank, strides.data());
    tensor->setAttribute(HIPDNN_ATTR_TENSOR_DATA_TYPE, HIPDNN_TYPE_DATA_TYPE, 1, &type);
    tensor->finalize();
    return tensor;
}

} // namespace hipdnn_backend::test_utilities
