#pragma once

#include "Node.hpp"
#include <hipdnn_frontend/attributes/CustomOpAttributes.hpp>

namespace hipdnn_frontend::graph
{

/// The one op that is there from the start, so that each list has an entry to follow.
class CustomOpNode : public BaseNode<CustomOpNode, NodeType::CUSTOM_OP>
{
public:
    CustomOpAttributes attributes;

    explicit CustomOpNode(const GraphAttributes& graphAttrs)
        : BaseNode(graphAttrs)
    {
    }
};

} // namespace hipdnn_frontend::graph
