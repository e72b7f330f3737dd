#pragma once

typedef enum
{
    HIPDNN_OPERATION_TYPE_NOT_SET_EXT = 0, ///< No operation
    HIPDNN_OPERATION_TYPE_CUSTOM_OP_EXT
    = 23, ///< A custom operation, whose comment is so long that the formatter wraps the line
} hipdnnOperationType_ext_t;
