#pragma once

#include <hipdnn_frontend/Types.hpp>

namespace hipdnn_frontend::graph
{

struct GraphAttributes
{
    std::string name;
    DataType compute = DataType::NOT_SET;
    DataType intermediate = DataType::NOT_SET;
    DataType io = DataType::NOT_SET;
};

} // namespace hipdnn_frontend::graph
