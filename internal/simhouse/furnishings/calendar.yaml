- entity_id: calendar.family
  name: Family
  state: "off"
  attributes:
    planned:
      - {summary: Swimming lesson, location: Leisure centre, in_days: 0, at: "16:00", minutes: 45}
      - {summary: Dentist, location: High Street, in_days: 1, at: "09:30", minutes: 30}
      - {summary: Dinner with the neighbours, in_days: 2, at: "19:00", minutes: 180}
      - {summary: Camping, location: The lake, in_days: 4, days: 3}
      - {summary: Swimming lesson, location: Leisure centre, in_days: 7, at: "16:00", minutes: 45}
- entity_id: calendar.collections
  name: Collections
  state: "off"
  attributes:
    planned:
      - {summary: Recycling day, in_days: 1}
      - {summary: Garden waste, in_days: 8}
