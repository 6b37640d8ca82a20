search:
  boost: 0.3  # so that a search finds the guide first
