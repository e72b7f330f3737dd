Panel Config:
  id: 1000
  title: Instructions
  data source:
  - metric_table:
      id: 1001
      title: Mix
      header: {metric: Metric, avg: Avg, min: Min, max: Max, unit: Unit}
      metric:
        Vector ALU:
          avg: AVG(SQ_INSTS_VALU / $denom)
          min: MIN(SQ_INSTS_VALU / $denom)
          max: MAX(SQ_INSTS_VALU / $denom)
          unit: (Instructions + $normUnit)
        Scalar ALU:
          avg: AVG(SQ_INSTS_SALU / $denom)
          min: MIN(SQ_INSTS_SALU / $denom)
          max: MAX(SQ_INSTS_SALU / $denom)
          unit: (Instructions + $normUnit)
        LDS Latency:
          avg: AVG(SQ_ACCUM_PREV_HIRES / SQ_INSTS_LDS if SQ_INSTS_LDS != 0 else None)
          min: MIN(SQ_ACCUM_PREV_HIRES / SQ_INSTS_LDS if SQ_INSTS_LDS != 0 else None)
          max: MAX(SQ_ACCUM_PREV_HIRES / SQ_INSTS_LDS if SQ_INSTS_LDS != 0 else None)
          unit: Cycles
          coll_level: SQ_INST_LEVEL_LDS
  metrics_description:
    Vector ALU: Instructions that work on every lane.
    Scalar ALU: Instructions that work once for a whole wavefront.
    LDS Latency: Cycles from issuing an LDS instruction to its result.
