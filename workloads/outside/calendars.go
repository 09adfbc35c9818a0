package outside

func (s services) wireCalendars(Options) {}
