package parse

// actOfState is the act that brings a state about.
var actOfState = map[string]string{
	stateOn: actOn, stateOff: actOff, stateOpen: actOpen, stateClosed: actClose, stateLocked: actLock, stateUnlocked: actUnlock,
	statePlaying: actResume, statePaused: actPause, stateMuted: actMute, stateUnmuted: actUnmute, stateDocked: actDock,
	stateDark: actOff, stateArmed: actArm, stateDisarmed: actDisarm,
}

// combined gives the one act that a verb and a state make together.
var combined = map[[2]string]string{
	{actMute, actOn}: actMute, {actMute, actOff}: actUnmute, {actStop, actResume}: actStop, {actStop, actOn}: actStop,
	{actToggle, actOn}: actOn, {actToggle, actOff}: actOff, {actClose, actOff}: actClose, {actResume, actOn}: actResume,
	{actPause, actResume}: actPause, {actPause, actOn}: actPause, {actNext, actOn}: actNext,
	{actUnwanted, actOn}: actOff,
}

// settle works out the frame's one act, and reports whether its words agree.
func (f *frame) settle() bool {
	for _, state := range f.states {
		act := actOfState[state]
		switch {
		case state == stateHome && f.act != actArm && !f.mentions("alarm"):
			act = actDock
		case state == stateHome, state == stateAway, state == stateNight:
			act, f.choice = actArm, "armed_"+state
		}
		if both, known := combined[[2]string{f.act, act}]; known {
			f.act = both
		} else if act == "" || !agree(&f.act, act) {
			return false
		}
	}
	if f.implied == nounPlayer && (f.color != "" || f.kelvin > 0) {
		// "Play white noise" is about no lamp.
		return false
	}
	if bareActs[f.act] && f.property == propertyMode && !f.hasValue() {
		f.property = ""
	}
	if f.amount.level == "max" && f.way == 0 && f.act == actOff {
		// "All the way off."
		f.amount = amount{}
	}
	if f.degree == degreeFull && f.way != 0 && f.act == "" && !f.amount.set {
		f.amount = amount{set: true, level: "max", unit: unitPercent, to: true}
	} else if f.degree == degreeFull {
		f.degree = ""
	}
	if f.lean == leanPower {
		if f.lean = ""; f.act == "" && f.way != 0 {
			f.act, f.way = map[int]string{1: actOn, -1: actOff}[f.way], 0
		}
		if f.act != actOn && f.act != actOff && !f.amount.set {
			return false
		}
	}
	if way := ways[f.lean]; way != 0 {
		if f.lean = ""; f.act == "" && !f.hasValue() {
			f.way = way
		}
	}
	if f.lean == actNext && f.act == actResume {
		f.act = actNext
	}
	if f.degree != "" && f.way == 0 && !f.amount.set && (f.act == actOpen || f.act == actClose) {
		f.way = map[string]int{actOpen: 1, actClose: -1}[f.act]
	}
	if f.act != "" && !f.amount.set && f.degree == "" && f.property == "" && f.hint == "" && f.act != actOn {
		// "Lock it up", "close them down".
		f.way = 0
	}
	switch {
	case f.act != "", f.hasValue():
	case f.lean == leanMade:
		f.act = actOn
	case f.lean != "":
		f.act = f.lean
	case f.weakOn && f.property == "":
		f.act = actOn
	}
	if f.lean != "" && f.lean != leanMade && f.way != 0 && !f.amount.set && f.property == "" && f.hint == "" && !f.mentions(nounLight) && !f.mentions(nounMusic) {
		// "Start it up", "shut it down".
		f.act, f.way = map[bool]string{true: actOff, false: f.lean}[f.lean == actClose], 0
	}
	return f.act != actUnwanted
}
