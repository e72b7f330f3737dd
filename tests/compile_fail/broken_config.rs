compile_error!(
    "[M016]: gfx90a has no counter `TCC_EA0_RDREQ_sum`\n  --> configs/analysis/gfx90a/1700_l2_cache.yaml:24:20\n   |\n24 |           avg: AVG(TCC_EA0_RDREQ_sum / $denom)\n   |                    ^^^^^^^^^^^^^^^^^\n   |\n   = note: it exists on gfx942, gfx950\n   = help: the nearest name on gfx90a is `TCC_EA_RDREQ_sum`"
);
fn main() {}
