#pragma once

#include "HipdnnException.hpp"

#include <gtest/gtest.h>

#define ASSERT_THROW_HIPDNN_STATUS(x, status)                \
    do                                                       \
    {                                                        \
        auto thrownStatus = HIPDNN_STATUS_SUCCESS;           \
        try                                                  \
        {                                                    \
            x;                                               \
        }                                                    \
        catch(const hipdnn_backend::HipdnnException& thrown) \
        {                                                    \
            thrownStatus = thrown.getStatus();               \
        }                                                    \
        ASSERT_EQ(thrownStatus, status);                     \
    } while(0)
