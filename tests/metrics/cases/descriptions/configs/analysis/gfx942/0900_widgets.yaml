Panel Config:
  id: 900
  title: Widgets
  data source:
  - metric_table:
      id: 901
      title: Accesses
      header: {metric: Metric, value: Value}
      metric:
        Bare: {value: 1}
        Marked: {value: 1}
        Hits: {value: 1}
  metrics_description:
    Bare: {rst: Only *this*.}
    Marked: {plain: Fine., rst: "See :ref:`the cache <l2>."}
    Hit: A leftover.
