Traffic:
  Hits:
    rst: Lookups that found their line.
    unit: Lookups
  Misses:
    rst: Lookups that did not.
    unit: Lookups
