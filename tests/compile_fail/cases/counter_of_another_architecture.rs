use starter::metrics::{gfx90a, gfx950};

fn main() {
    let _ = gfx950::Counter::SQ_INSTS_VALU_MFMA_MOPS_F6F4;
    let _ = gfx90a::Counter::SQ_INSTS_VALU_MFMA_MOPS_F6F4;
}
