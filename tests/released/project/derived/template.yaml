latest_arch: gfx950
panels:
- file: l2.yaml
  panel_id: 17
  panel_title: L2 Cache
  panel_alias: null
  data_sources:
  - type: metric_table
    id: 1
    title: Traffic
