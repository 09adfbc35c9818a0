package simhouse

func calendarEvents([]*entity, Attributes) object { return object{} }
