#pragma once

struct hipdnnHandle
{
};

namespace hipdnn_backend
{

struct MockHandle : hipdnnHandle
{
};

} // namespace hipdnn_backend
