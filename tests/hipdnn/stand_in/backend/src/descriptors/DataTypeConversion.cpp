#include "DataTypeConversion.hpp"
#include "HipdnnException.hpp"

namespace hipdnn_backend
{

hipdnn_flatbuffers_sdk::data_objects::DataType toSdkDataType(hipdnnDataType_t type)
{
    using hipdnn_flatbuffers_sdk::data_objects::DataType;

    switch(type)
    {
    case HIPDNN_DATA_FLOAT:
        return DataType::FLOAT;
    case HIPDNN_DATA_DOUBLE:
        return DataType::DOUBLE;
    case HIPDNN_DATA_HALF:
        return DataType::HALF;
    case HIPDNN_DATA_INT32:
        return DataType::INT32;
    case HIPDNN_DATA_BFLOAT16:
        return DataType::BFLOAT16;
    default:
        throw HipdnnException(HIPDNN_STATUS_BAD_PARAM, "unknown data type");
    }
}

hipdnnDataType_t fromSdkDataType(hipdnn_flatbuffers_sdk::data_objects::DataType type)
{
    for(int number = HIPDNN_DATA_FLOAT; number <= HIPDNN_DATA_BFLOAT16; ++number)
    {
        if(toSdkDataType(static_cast<hipdnnDataType_t>(number)) == type)
        {
            return static_cast<hipdnnDataType_t>(number);
        }
    }
    throw HipdnnException(HIPDNN_STATUS_BAD_PARAM, "the data type is unset");
}

} // namespace hipdnn_backend
