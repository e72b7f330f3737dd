Traffic:
  Hits:
    plain: Lookups that found their line.
    rst: Lookups that found their line.
    unit: Lookups
    panel_unit: Lookups
  Misses:
    plain: Lookups that did not.
    rst: Lookups that did not.
    unit: Lookups
    panel_unit: Lookups
