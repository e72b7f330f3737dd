Panel Config:
  id: 1700
  title: L2 Cache
  data source:
  - metric_table:
      id: 1701
      title: Traffic
      header: {metric: Metric, avg: Avg, unit: Unit}
      metric:
        Hits: {avg: AVG(TCC_HIT_sum), unit: Lookups}
        Misses: {avg: AVG(TCC_MISS_sum), unit: Lookups}
  metrics_description:
    Hits: Lookups that found their line.
    Misses: Lookups that did not.
