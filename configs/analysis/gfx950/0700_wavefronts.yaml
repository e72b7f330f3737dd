Panel Config:
  id: 700
  title: Wavefronts
  data source:
  - metric_table:
      id: 701
      title: Launch
      header: {metric: Metric, avg: Avg, min: Min, max: Max, unit: Unit}
      metric:
        Wavefronts:
          avg: AVG(SQ_WAVES)
          min: MIN(SQ_WAVES)
          max: MAX(SQ_WAVES)
          unit: Wavefronts
        Vector Registers:
          avg: AVG(Arch_VGPR + Accum_VGPR)
          min: MIN(Arch_VGPR + Accum_VGPR)
          max: MAX(Arch_VGPR + Accum_VGPR)
          unit: Registers
  - metric_table:
      id: 702
      title: Time
      header: {metric: Metric, avg: Avg, min: Min, max: Max, unit: Unit}
      metric:
        Duration:
          avg: AVG(End_Timestamp - Start_Timestamp)
          min: MIN(End_Timestamp - Start_Timestamp)
          max: MAX(End_Timestamp - Start_Timestamp)
          unit: ns
        GPU Busy:
          avg: AVG(100 * GRBM_GUI_ACTIVE / GRBM_COUNT if GRBM_COUNT != 0 else None)
          min: MIN(100 * GRBM_GUI_ACTIVE / GRBM_COUNT if GRBM_COUNT != 0 else None)
          max: MAX(100 * GRBM_GUI_ACTIVE / GRBM_COUNT if GRBM_COUNT != 0 else None)
          unit: Percent
        Resident Cycles:
          avg: AVG(4 * SQ_WAVE_CYCLES / $denom)
          min: MIN(4 * SQ_WAVE_CYCLES / $denom)
          max: MAX(4 * SQ_WAVE_CYCLES / $denom)
          unit: (Cycles + $normUnit)
  metrics_description:
    Wavefronts: Wavefronts that the dispatch started.
    Vector Registers: Vector registers reserved for each work-item.
    Duration: Time from the start of the dispatch to its end.
    GPU Busy: The share of cycles in which the GPU had work.
    Resident Cycles: Cycles that wavefronts spent on a compute unit, running or waiting.
