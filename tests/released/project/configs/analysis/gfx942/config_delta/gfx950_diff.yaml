# rocsmith delta, format 1. Applied to gfx942, it gives gfx950.
Addition: []
Deletion: []
Modification:
- Panel Config:
    id: 1700
    title: L2 Cache
  metric_tables:
  - metric_table:
      id: 1701
      title: Traffic
      metrics:
      - Hits:
          avg: AVG(TCC_HIT_sum / $lanes)
