- entity_id: camera.garden
  name: Garden Camera
  area: garden
  state: idle
