package outside

func (s services) wireTiles(Options) {}
