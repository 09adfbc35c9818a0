package hass

import "maps"

// Attributes copies an entity's attributes as they are now. It is nil for an unknown entity, and
// while Home Assistant is away.
func (c *Client) Attributes(entityID string) map[string]any {
	s := c.live.Load()
	if s == nil {
		return nil
	}
	s.mirror.mu.Lock()
	defer s.mirror.mu.Unlock()
	if t := s.mirror.entities[entityID]; t != nil {
		return maps.Clone(t.Attributes)
	}
	return nil
}
