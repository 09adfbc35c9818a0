package state

// Attributes is hass.Client.Attributes on the current connection.
func (l *Link) Attributes(entityID string) map[string]any {
	if client := l.client.Load(); client != nil {
		return client.Attributes(entityID)
	}
	return nil
}
