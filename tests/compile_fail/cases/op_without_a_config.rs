fn main() {
    let _ = starter::hipdnn::POOLING;
}
