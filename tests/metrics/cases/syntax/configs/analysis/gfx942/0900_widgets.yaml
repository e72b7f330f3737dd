Panel Config:
  id: 900
	title: Widgets
