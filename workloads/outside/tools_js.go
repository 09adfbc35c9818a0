package outside

// wireTools leaves the MCP client out of the demo, which runs in a browser.
func (services) wireTools(Options) {}
