use starter::schemas::hipdnn_flatbuffers_sdk::data_objects::PoolAttributes;

fn main() {
    let _: i64 = PoolAttributes::default().index_tensor_uid;
}
