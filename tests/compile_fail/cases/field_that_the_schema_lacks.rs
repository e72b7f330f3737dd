use starter::schemas::hipdnn_flatbuffers_sdk::data_objects::PoolAttributes;

fn main() {
    let _ = PoolAttributes::default().strides;
}
