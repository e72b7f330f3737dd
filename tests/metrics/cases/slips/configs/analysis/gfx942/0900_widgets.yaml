Panel Config:
  id: 900
  title: Widgets
  data source:
  - metric_table:
      id: 901
      title: Accesses
      header: {metric: Metric, avg: Avg, max: Max, unit: Unit}
      metric:
        Aggregate:
          avg: AVG(SQ_WAVES)
          max: 2 * MIN(SQ_WAVES) / 2
          unit: (Waves +$normUnit)
        Repeat:
          avg: AVG(TCC_REQ[0] + TCC_REQ[1] + TCC_REQ[1])
          max: MAX(TCC_REQ[0] + TCC_REQ[1] + TCC_REQ[2])
          units: Requests
        Guard:
          avg: AVG(SQ_ACCUM_PREV_HIRES / SQ_WAVES if (SQ_WAVES != None) else 0)
          max: None
          unit: Cycles
  - metric_table:
      id: 902
      title: Peaks
      header: {metric: Metric, value: Avg, peak: Peak, pop: Pct of Peak}
      metric:
        Rate:
          value: AVG(SQ_WAVES)
          peak: $cu_per_gpu * 4096
          pop: 100 * AVG(SQ_WAVES) / ($cu_per_gpu * 8192)
  metrics_description: {Aggregate: a, Repeat: a, Guard: a, Rate: a}
