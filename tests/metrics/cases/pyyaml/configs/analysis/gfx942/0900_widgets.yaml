Panel Config:
  id: 900
  title: "A	tab in quotes" # and	in a comment
  metrics_description: {}
  data source:
  - metric_table:
      id: 901
      title: Accesses	
      columnwise: sideways
      header: {metric: Metric, value: Value, unit: Unit}
      metric:
        Off: {value: 1, unit: =}
