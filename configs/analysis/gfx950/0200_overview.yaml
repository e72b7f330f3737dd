Panel Config:
  id: 200
  title: Overview
  data source:
  - metric_table:
      id: 201
      title: Against the peak
      header: {metric: Metric, value: Avg, unit: Unit, peak: Peak, pop: Pct of Peak}
      metric:
        Active CUs:
          value: $numActiveCUs
          unit: CUs
          peak: $cu_per_gpu
          pop: 100 * $numActiveCUs / $cu_per_gpu
        Matrix Rate (F16):
          value: AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F16 / (End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: $max_sclk * $cu_per_gpu * 4096 / 1000
          pop: 100 * AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F16 / (End_Timestamp - Start_Timestamp))
            / ($max_sclk * $cu_per_gpu * 4096 / 1000)
        Matrix Rate (F8):
          value: AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F8 / (End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: $max_sclk * $cu_per_gpu * 8192 / 1000
          pop: 100 * AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F8 / (End_Timestamp - Start_Timestamp))
            / ($max_sclk * $cu_per_gpu * 8192 / 1000)
        Matrix Rate (F6F4):
          value: AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F6F4 / (End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: $max_sclk * $cu_per_gpu * 16384 / 1000
          pop: 100 * AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F6F4 / (End_Timestamp -
            Start_Timestamp)) / ($max_sclk * $cu_per_gpu * 16384 / 1000)
  metrics_description:
    Active CUs: Compute units that had work.
    Matrix Rate (F16): Matrix operations a second on 16-bit floats.
    Matrix Rate (F8): Matrix operations a second on 8-bit floats.
    Matrix Rate (F6F4): Matrix operations a second on 6-bit and 4-bit floats.
