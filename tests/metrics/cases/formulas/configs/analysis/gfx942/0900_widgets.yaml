Panel Config:
  id: 900
  title: Widgets
  data source:
  - metric_table:
      id: 901
      title: Accesses
      header: {metric: Metric, value: Value}
      metric:
        Tuple: {value: "ROUND((AVG(SQ_WAVES), 0))"}
        Unclosed: {value: AVG((SQ_WAVES)}
        Function: {value: avg(SQ_WAVES)}
        Arity: {value: ROUND(AVG(SQ_WAVES))}
        Vector: {value: SQ_WAVES / 2}
        Scalar: {value: AVG($cu_per_gpu)}
        Variable: {value: $cu_per_gpus}
        Counter:
          value: AVG(100 * TCC_HIT_sum
            / TCC_MIS_sum)
        Foreign: {value: AVG(TCC_EA_RDREQ_sum)}
  metrics_description:
    {Tuple: a, Unclosed: a, Function: a, Arity: a, Vector: a, Scalar: a, Variable: a, Counter: a, Foreign: a}
