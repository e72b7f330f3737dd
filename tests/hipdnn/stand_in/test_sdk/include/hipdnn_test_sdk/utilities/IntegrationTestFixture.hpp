#pragma once

#include <gtest/gtest.h>
#include <hipdnn_backend.h>

namespace hipdnn_tests
{

class IntegrationTestFixture : public ::testing::Test
{
protected:
    hipdnnHandle_t _handle = static_cast<hipdnnHandle_t>(static_cast<void*>(this));
};

} // namespace hipdnn_tests
