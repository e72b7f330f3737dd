    Error unpack_from_descriptor(hipdnnBackendDescriptor_t opDesc, std::unordered_map<int64_t, std::shared_ptr<TensorAttributes>>& tensorMap) override
    {
        {{ op.frontend.attributes_class }} unpacked;
        HIPDNN_CHECK_ERROR(detail::{{ op.frontend.unpacker }}(opDesc, tensorMap, unpacked));
        attributes = std::move(unpacked);
        return {};
    }
