#pragma once

namespace hipdnn_frontend::graph
{

enum class NodeType
{
    UNKNOWN = 0,
    CUSTOM_OP = 17
};

} // namespace hipdnn_frontend::graph
