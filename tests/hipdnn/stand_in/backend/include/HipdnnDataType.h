#pragma once

typedef enum
{
    HIPDNN_DATA_FLOAT,
    HIPDNN_DATA_DOUBLE,
    HIPDNN_DATA_HALF,
    HIPDNN_DATA_INT32,
    HIPDNN_DATA_BFLOAT16,
} hipdnnDataType_t;
