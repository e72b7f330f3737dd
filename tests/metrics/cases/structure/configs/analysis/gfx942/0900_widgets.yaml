Panel Config:
  id: 900
  title: Widgets
  data source:
  - metric_table:
      id: 901
      title: Accesses
      header: {metric: Metric, avg: Averge, max: Max}
      metric:
        Short: {avg: 1}
        Long: {avg: 1, max: 1, min: 1}
        Swapped: {max: 1, avg: 1}
        Short: {avg: 1}
  - metric_tabel: {id: 1002, titel: Other}
  - metric_table:
      id: 901
      header: {metric: Channel, expr: Expression}
      metric:
        placeholder_range: {"::_1": $num_xcd}
