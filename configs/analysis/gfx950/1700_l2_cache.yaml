Panel Config:
  id: 1700
  title: L2 Cache
  data source:
  - metric_table:
      id: 1701
      title: Traffic
      header: {metric: Metric, avg: Avg, min: Min, max: Max, unit: Unit}
      metric:
        Hit Rate:
          avg: AVG(100 * TCC_HIT_sum / (TCC_HIT_sum + TCC_MISS_sum) if TCC_HIT_sum +
            TCC_MISS_sum != 0 else None)
          min: MIN(100 * TCC_HIT_sum / (TCC_HIT_sum + TCC_MISS_sum) if TCC_HIT_sum +
            TCC_MISS_sum != 0 else None)
          max: MAX(100 * TCC_HIT_sum / (TCC_HIT_sum + TCC_MISS_sum) if TCC_HIT_sum +
            TCC_MISS_sum != 0 else None)
          unit: Percent
        Misses:
          avg: AVG(TCC_MISS_sum / $denom)
          min: MIN(TCC_MISS_sum / $denom)
          max: MAX(TCC_MISS_sum / $denom)
          unit: (Lookups + $normUnit)
        Memory Reads:
          avg: AVG(TCC_EA0_RDREQ_sum / $denom)
          min: MIN(TCC_EA0_RDREQ_sum / $denom)
          max: MAX(TCC_EA0_RDREQ_sum / $denom)
          unit: (Requests + $normUnit)
  - metric_table:
      id: 1702
      title: Requests by channel
      header: {metric: Channel, expr: Expression}
      metric:
        "::_1":
          expr: TCC_REQ[::_1] / $denom
        placeholder_range:
          "::_1": $total_l2_chan
  metrics_description:
    Hit Rate: The share of lookups that found their line.
    Misses: Lookups that did not find their line.
    Memory Reads: Reads that the cache passed on to memory.
