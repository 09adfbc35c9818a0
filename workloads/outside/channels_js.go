package outside

// wireChannels serves nothing in the static demo, which has no way out of its browser.
func (services) wireChannels(Options) {}
