    if(!attributes.get_name().empty())
    {
        HIPDNN_CHECK_ERROR(setDescriptorAttrString(opDesc.get(), HIPDNN_ATTR_OPERATION_NAME_EXT, attributes.get_name(), "{{ op.labels.error }} name"));
    }
