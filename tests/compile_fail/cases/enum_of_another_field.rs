use starter::schemas::hipdnn_flatbuffers_sdk::data_objects::{EdgeMode, PoolAttributes};

fn main() {
    let _ = PoolAttributes { mode: EdgeMode::Clamp, ..Default::default() };
}
