#pragma once

#include <array>
#include <vector>

namespace hipdnn_tests
{

template <typename T, size_t N>
std::vector<T> toVec(const std::array<T, N>& values)
{
    return {values.begin(), values.end()};
}

} // namespace hipdnn_tests
