package simhouse

func forecasts([]*entity, Attributes) object { return object{} }
