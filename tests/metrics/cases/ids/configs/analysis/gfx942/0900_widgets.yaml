Panel Config:
  id: 800
  data source: 3
