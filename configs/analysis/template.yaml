latest_arch: gfx950
panels:
- file: overview.yaml
  panel_id: 2
  panel_title: Overview
  panel_alias: null
  data_sources:
  - type: metric_table
    id: 1
    title: Against the peak
- file: wavefronts.yaml
  panel_id: 7
  panel_title: Wavefronts
  panel_alias: null
  data_sources:
  - type: metric_table
    id: 1
    title: Launch
  - type: metric_table
    id: 2
    title: Time
- file: instructions.yaml
  panel_id: 10
  panel_title: Instructions
  panel_alias: null
  data_sources:
  - type: metric_table
    id: 1
    title: Mix
- file: l2_cache.yaml
  panel_id: 17
  panel_title: L2 Cache
  panel_alias: null
  data_sources:
  - type: metric_table
    id: 1
    title: Traffic
  - type: metric_table
    id: 2
    title: Requests by channel
