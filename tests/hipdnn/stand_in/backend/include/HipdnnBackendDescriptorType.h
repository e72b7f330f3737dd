#pragma once

typedef enum
{
    HIPDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR = 10,
    HIPDNN_BACKEND_TENSOR_DESCRIPTOR = 14,

    /**
     * @brief Describes a custom operation
     */
    HIPDNN_BACKEND_OPERATION_CUSTOM_OP_DESCRIPTOR_EXT = 38,

} hipdnnBackendDescriptorType_t;
