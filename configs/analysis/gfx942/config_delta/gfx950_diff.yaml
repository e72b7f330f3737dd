# rocsmith delta, format 1. Applied to gfx942, it gives gfx950.
Addition:
- Panel Config:
    id: 200
    title: Overview
  metric_tables:
  - metric_table:
      id: 201
      title: Against the peak
      metrics:
      - Matrix Rate (F6F4):
          value: AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F6F4 / (End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: $max_sclk * $cu_per_gpu * 16384 / 1000
          pop: 100 * AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F6F4 / (End_Timestamp - Start_Timestamp)) / ($max_sclk * $cu_per_gpu * 16384 / 1000)
  metric_descriptions:
    Matrix Rate (F6F4): Matrix operations a second on 6-bit and 4-bit floats.
Deletion: []
Modification:
- Panel Config:
    id: 200
    title: Overview
  metric_tables:
  - metric_table:
      id: 201
      title: Against the peak
      metrics:
      - Matrix Rate (F16):
          peak: $max_sclk * $cu_per_gpu * 4096 / 1000
          pop: 100 * AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F16 / (End_Timestamp - Start_Timestamp)) / ($max_sclk * $cu_per_gpu * 4096 / 1000)
      - Matrix Rate (F8):
          peak: $max_sclk * $cu_per_gpu * 8192 / 1000
          pop: 100 * AVG(512 * SQ_INSTS_VALU_MFMA_MOPS_F8 / (End_Timestamp - Start_Timestamp)) / ($max_sclk * $cu_per_gpu * 8192 / 1000)
