#pragma once

/**
 * The ranges:
 * - 200-299: Heuristics
 * - 600-699: Graphs
 * - 60000-60099: Extensions
 *
 * As in hipDNN, this list lags behind the enum.
 */
typedef enum
{
    HIPDNN_ATTR_ENGINEHEUR_MODE = 200,

    HIPDNN_ATTR_OPERATIONGRAPH_HANDLE = 600,
    HIPDNN_ATTR_OPERATIONGRAPH_OPS = 601,

    /**
     * @name Tensor Attributes (1300-1399)
     * @{
     */
    HIPDNN_ATTR_TENSOR_UNIQUE_ID = 1300,
    HIPDNN_ATTR_TENSOR_NAME_EXT = 1301,
    HIPDNN_ATTR_TENSOR_DATA_TYPE = 1302,
    HIPDNN_ATTR_TENSOR_DIMENSIONS = 1303,
    HIPDNN_ATTR_TENSOR_STRIDES = 1304,
    HIPDNN_ATTR_TENSOR_IS_VIRTUAL = 1305,
    /** @} */

    /**
     * @name Custom Operation Attributes (3000-3099)
     * @{
     */

    /** @brief Names the op, as in "a, b = 9000 }" */
    HIPDNN_ATTR_CUSTOM_OP_ID_EXT = 3000,

    /** @} */

    /**
     * @name Extension Attributes (60000+)
     * @{
     */

    /** @brief The kind of operation */
    HIPDNN_ATTR_OPERATION_TYPE_EXT = 60200,

    /** @brief The operation's name */
    HIPDNN_ATTR_OPERATION_NAME_EXT = 60300,

    /** @} */

} hipdnnBackendAttributeName_t;
