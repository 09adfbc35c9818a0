package climate_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
)

func TestAThermostatChangesNothingUntilItIsSwitchedOn(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.room(12)
		r.report(heater, house.Power, house.On(true))
		r.wait(3 * time.Hour)
		r.wantState("OFF", "")
		r.declare()
		r.wait(time.Hour)
		r.wantSent()
	}, withBoth)
}

func TestAHeaterStopsAtTheTargetAndResumesABandBelowIt(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.room(19)
		r.target(21) // The target that it had: the gate sends nothing, and the thermostat still comes on.
		r.wantState("STARTING_TO_HEAT", "")
		r.wait(moment)
		r.wantState("HEATING", "")
		r.room(20.9)
		r.wantSent("switch.study on")
		r.room(21)
		r.room(20.6)
		r.wantSent("switch.study off")
		r.room(20.5)
		r.wantSent("switch.study on")
	}, withHeater)
}

func TestHalfADegreeMoreIsNotLostInTheBand(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.room(21.2)
		r.target(21.5)
		r.wait(moment)
		r.wantMode(heater, "on")
	}, withHeater)
}

func TestTheLastOfQuickRequestsWins(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		for _, degrees := range []float64{23, 18, 24, 25} {
			r.target(degrees)
			r.wait(time.Second)
		}
		r.wait(time.Hour)
		r.wantSent("climate.study heat", "climate.study 29")
	}, withUnit)
}

func TestARequestThatAGuardHoldsIsServedWhenItSays(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		for _, reason := range []string{"the compressor is resting", "the compressor is resting", "the compressor has started three times in the last hour"} {
			r.say(thermostat, house.Power, house.On(false))
			r.wait(moment)
			r.wantSent("climate.study off")
			r.target(21)
			r.stop()
			r.start()
			until := r.wantState("WAITING_TO_HEAT", reason).GetUntil().AsTime()
			if activity := house.Capability(r.state.House.Now().Device(thermostat), house.Activity); activity.GetValue().GetText() != "waiting" {
				r.t.Errorf("the card says %v, want waiting", activity)
			}
			if rest := time.Until(until); rest < 9*time.Minute {
				r.t.Errorf("it waits %v, want the compressor's ten minutes", rest)
			}
			r.wait(time.Until(until) - time.Second)
			r.wantSent()
			r.wait(moment)
			r.wantSent("climate.study heat")
		}
	}, withUnit)
}

func TestAReversalWaits(t *testing.T) {
	for name, test := range map[string]struct {
		room float64
		mode string
		wait time.Duration
	}{
		"a little drift in auto": {22, "auto", 3 * time.Hour},
		"much drift in auto":     {24, "auto", 30 * time.Minute},
		"a request to cool":      {22, "cool", 30 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, "°C", func(r *rig) {
				r.heating()
				r.room(test.room)
				r.say(thermostat, house.Mode, house.Text(test.mode))
				r.wait(test.wait - time.Minute)
				r.wantState("WAITING_TO_COOL", "Air Conditioner was heating a short while ago")
				r.wantMode(unit, "off")
				r.wantMode(heater, "off")
				r.wait(2 * time.Minute)
				r.wantMode(unit, "cool")
			}, withBoth)
		})
	}
}

func TestCoolingWaitsForAHeaterThatWillNotStop(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		r.delivering(func(command hass.Command) {
			if command.EntityID == unit {
				r.obey(command)
			}
		})
		r.room(26)
		r.wait(5 * time.Hour)
		r.wantState("WAITING_TO_COOL", "Panel Heater is heating")
		r.wantMode(unit, "off")
	}, withBoth)
}

func TestNestedZonesDoNotFightAndTheOneLastSetWins(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		r.say("thermostat.upstairs", house.TargetTemperature, house.Number(17))
		r.wait(time.Hour)
		r.wantSent("switch.study off", "climate.upstairs cool", "climate.upstairs 16")
		r.wantState("WAITING_TO_HEAT", "Upstairs needs cooling")
		r.target(22)
		r.wait(time.Hour)
		r.wantSent("climate.upstairs off", "switch.study on")
	}, withHeater, floorWithUnit)
}

func TestAHeaterYieldsToAUnitThatNoThermostatControls(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		r.report(floorUnit, house.Mode, house.Text("cool"))
		r.wait(moment)
		r.wantSent("switch.study off")
		r.wantState("WAITING_TO_HEAT", "Air Conditioner is cooling")
	}, withHeater)
}

func TestAChangeAtTheRemoteSuspendsControl(t *testing.T) {
	for name, change := range map[string]hass.Command{
		"off":      {EntityID: unit, Capability: house.Mode, Value: house.Text("off")},
		"mode":     {EntityID: unit, Capability: house.Mode, Value: house.Text("cool")},
		"setpoint": {EntityID: unit, Capability: house.TargetTemperature, Value: house.Number(24.5)},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, "°C", func(r *rig) {
				r.heating()
				r.obey(change)
				resumes := time.Now().Add(2 * time.Hour)
				r.wait(time.Hour)
				r.stop()
				r.start()
				if got := r.wantState("SUSPENDED", "someone changed Air Conditioner").GetUntil().AsTime(); !got.Equal(resumes) {
					r.t.Errorf("it resumes at %v, want %v", got, resumes)
				}
				// Nothing watches over the heater now, so it must not run on.
				r.wantSent("switch.study off")
				r.wait(time.Until(resumes) + 31*time.Minute + 3*time.Hour)
				r.wantState("HEATING", "")
			}, withBoth)
		})
	}
}

func TestAChangeAtTheRemoteWhileNovaIsDownSuspendsControl(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		r.stop()
		r.report(unit, house.TargetTemperature, house.Number(19))
		r.start()
		r.wantState("SUSPENDED", "someone changed Air Conditioner")
	}, withUnit)
}

func TestADirectCommandSuspendsControlEvenIfItIsAlreadySo(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.target(21)
		r.say(heater, house.Power, house.On(false))
		r.room(15)
		r.execute(housev1.Channel_CHANNEL_ROUTINE, action(thermostat, house.TargetTemperature, house.Number(22)))
		r.wait(time.Hour)
		r.wantState("SUSPENDED", "someone set Panel Heater directly")
		r.wantSent()
		resumed, err := r.service.ResumeControl(r.t.Context(), &climatev1.ResumeControlRequest{Zone: "study"})
		if r.wait(moment); err != nil || !resumed.GetWasSuspended() || resumed.GetThermostat().GetTarget() != 22 {
			r.t.Errorf("got %v, %v, want it resumed at the routine's target", resumed, err)
		}
		r.wantMode(heater, "on")

		r.say(heater, house.Power, house.On(false))
		r.wait(time.Minute)
		r.target(23)
		r.wait(moment)
		r.wantState("HEATING", "")
	}, withHeater)
}

func TestABroadCommandLeavesTheThermostatInCharge(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		r.execute(housev1.Channel_CHANNEL_VOICE, &housev1.Action{
			Target: &housev1.Action_Scope{Scope: &housev1.Scope{Zone: "study", Kind: house.KindClimate}}, Capability: house.TargetTemperature, Value: house.Number(23),
		})
		r.wait(time.Hour)
		if got := r.wantState("HEATING", ""); got.GetTarget() != 23 {
			r.t.Errorf("got %v, want the target 23", got)
		}
	}, withUnit)
}

func TestALostCommandIsRepeatedAfterThePollingPeriod(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.lose(3)
		r.room(19)
		r.target(21)
		r.wait(time.Minute)
		r.wantSent("switch.study on")
		r.wait(2 * time.Minute)
		r.wantState("UNABLE", "Panel Heater is not responding")
		r.wait(2 * time.Minute)
		r.wantState("HEATING", "")
	}, withHeater)
}

func TestASlowCommandSuspendsNothingAndCannotOutliveOff(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.delivering(func(command hass.Command) { time.AfterFunc(3*time.Minute, func() { r.obey(command) }) })
		r.room(19)
		r.target(21)
		r.wait(moment)
		r.stop()
		r.start()
		r.room(21)
		r.wait(15 * time.Minute)
		r.wantState("IDLE", "")
		r.room(19)
		r.say(thermostat, house.Power, house.On(false))
		r.wait(15 * time.Minute)
		r.wantMode(heater, "off")
	}, withHeater)
}

func TestAReportThatIsTakenBackSuspendsNothing(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		r.delivering(r.obey)
		r.room(21)
		r.report(unit, house.Mode, house.Text("heat"))
		r.wait(5 * time.Minute)
		r.wantSent("climate.study off", "climate.study off")
		r.wantState("IDLE", "")
	}, withUnit)
}

func TestAModeAndASetpointThatAreLostTogetherCountOnce(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.delivering(r.obey)
		r.report(sensor, house.Reading, house.Number(19))
		r.target(21)
		for range 2 {
			for r.study().GetState() != climatev1.State_STATE_HEATING {
				r.wait(moment)
			}
			r.report(unit, house.Mode, house.Text("off"))
			r.report(unit, house.TargetTemperature, house.Number(20))
			r.wait(moment)
			if got := r.study(); got.GetState() == climatev1.State_STATE_SUSPENDED {
				r.t.Fatalf("got %v, want a lost command to be taken for nobody's doing", got)
			}
		}
	}, withUnit)
}

func TestAHeaterThatWakesOnAfterAPowerCutIsSwitchedOff(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.target(20)
		r.reachable(heater, false)
		r.wait(time.Minute)
		r.wantState("UNABLE", "none of its equipment can be reached")
		r.report(heater, house.Power, house.On(true))
		r.reachable(heater, true)
		r.wait(5 * time.Minute)
		r.wantSent("switch.study off")

		r.stop()
		r.report(heater, house.Power, house.On(true))
		r.start()
		r.wait(moment)
		r.wantSent("switch.study off")
	}, withHeater)
}

func TestAStaleThermometerSwitchesHeatersOffAndASteadyOneDoesNot(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		r.wait(5 * time.Hour)
		r.stop()
		r.start()
		r.wait(time.Minute)
		r.wantSent()

		r.mu.Lock()
		r.mute = true
		r.mu.Unlock()
		r.room(19)
		r.wait(29 * time.Minute)
		r.wantSent()
		r.wait(2 * time.Minute)
		r.wantSent("switch.study off")
		r.stop()
		r.start()
		r.wait(time.Minute)
		r.wantState("UNABLE", "Thermometer has stopped reporting")
		r.room(19)
		r.wait(3 * time.Minute)
		r.wantSent("switch.study on")
	}, withHeater)
}

func TestWithNoReadingHeatersStopAndAUnitGoesByItsOwn(t *testing.T) {
	for name, fail := range map[string]func(*rig){
		"unreachable": func(r *rig) { r.reachable(sensor, false) },
		"unknown":     func(r *rig) { r.report(sensor, house.Reading, nil) },
		"fault code":  func(r *rig) { r.report(sensor, house.Reading, house.Number(-127)) },
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, "°C", func(r *rig) {
				r.heating()
				r.report(unit, house.Temperature, house.Number(18))
				fail(r)
				r.wait(80 * time.Second)
				r.wantSent()
				r.wait(80 * time.Second)
				r.wantSent("switch.study off")
				if got := r.wantState("HEATING", "Thermometer gives no reading"); !got.GetThermistor() || got.GetTemperature() != 18 {
					r.t.Errorf("got %v, want the unit's own reading", got)
				}
			}, withBoth)
		})
	}
}

func TestAnOffTimerAlwaysFires(t *testing.T) {
	for name, meanwhile := range map[string]func(*rig){
		"while suspended": func(r *rig) {
			r.report(unit, house.TargetTemperature, house.Number(30))
			r.wait(moment)
			r.wantState("SUSPENDED", "someone changed Air Conditioner")
		},
		"after a restart": func(r *rig) {
			r.stop()
			r.wait(time.Hour)
			r.start()
		},
		"after Home Assistant was away": func(r *rig) {
			r.disconnect()
			r.report(unit, house.TargetTemperature, house.Number(30))
			r.wait(time.Hour)
			r.stop()
			r.start()
		},
		"after the unit was away": func(r *rig) {
			r.reachable(unit, false)
			r.wait(time.Hour)
			r.wantState("STOPPING", "Air Conditioner cannot be reached")
			r.reachable(unit, true)
		},
		"when commands are lost": func(r *rig) {
			r.delivering(func(hass.Command) {})
			r.wait(time.Hour)
			r.delivering(r.obey)
		},
		"when the disk is full": func(r *rig) {
			_, err := r.db.ExecContext(r.t.Context(), `PRAGMA query_only = ON`)
			r.must(err)
			_, err = r.service.SetOffTimer(r.t.Context(), &climatev1.SetOffTimerRequest{Zone: "study", Delay: durationpb.New(9 * time.Hour)})
			if status.Code(err) != codes.Unavailable {
				r.t.Errorf("got %v for a timer that cannot be stored, want it refused", err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, "°C", func(r *rig) {
				r.heating()
				r.offIn(30 * time.Minute)
				meanwhile(r)
				r.wait(31 * time.Minute)
				r.wantMode(unit, "off")
				r.wantMode(heater, "off")
				r.wantState("OFF", "")
			}, withBoth)
		})
	}
}

func TestAnOffTimerStopsAOneWayUnitThatSeemsOff(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.change(unit, func(device *housev1.Device) { device.Assumed = true })
		r.offIn(time.Minute)
		r.wait(time.Hour)
		r.wantSent("climate.study off", "climate.study off")
	}, withUnit)
}

func TestAnOffTimerIsSetOnceAndCanBeCancelled(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		request := &climatev1.SetOffTimerRequest{RequestId: "once", Zone: "study", Delay: durationpb.New(time.Hour)}
		first, err := r.service.SetOffTimer(r.t.Context(), request)
		r.must(err)
		r.wait(time.Minute)
		if again, _ := r.service.SetOffTimer(r.t.Context(), request); !again.GetThermostat().GetOffAt().AsTime().Equal(first.GetThermostat().GetOffAt().AsTime()) {
			r.t.Errorf("a repeat moved the timer to %v", again)
		}
		if cancelled, _ := r.service.CancelOffTimer(r.t.Context(), &climatev1.CancelOffTimerRequest{Zone: "study"}); !cancelled.GetCancelled() {
			r.t.Errorf("got %v, want it cancelled", cancelled)
		}
		r.wait(2 * time.Hour)
		r.wantSent()

		request.Zone = "upstairs"
		if _, err := r.service.SetOffTimer(r.t.Context(), request); status.Convert(err).Message() != "Upstairs is not set up for climate control" {
			r.t.Errorf("got %v for a zone with no thermostat", err)
		}
		request.Delay = durationpb.New(25 * time.Hour)
		if _, err := r.service.SetOffTimer(r.t.Context(), request); status.Code(err) != codes.InvalidArgument {
			r.t.Errorf("got %v for 25 hours", err)
		}
	}, withHeater)
}

func TestOffTimersKeepTheirLengthThroughAYearOfNights(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		local := r.state.Compiled.Now().Location
		r.room(19)
		for day := range 365 {
			r.stop()
			r.wait(time.Until(time.Date(2027, 1, 1+day, 23, 30, 0, 0, local)))
			r.start()
			r.target(21)
			r.offIn(4 * time.Hour)
			r.wait(moment)
			r.stop()
			r.wait(4*time.Hour - 2*moment)
			r.start()
			r.wait(moment / 2)
			r.wantSent("switch.study on")
			r.wait(2 * moment)
			r.wantSent("switch.study off")
		}
	}, withHeater)
}

func TestLeavingClimateControlLeavesNoHeaterOn(t *testing.T) {
	for name, zones := range map[string][]string{"opted out": {"study {}"}, "deleted": nil, "heater removed": {withUnit}} {
		t.Run(name, func(t *testing.T) {
			bubble(t, "°C", func(r *rig) {
				r.heating()
				r.stop()
				r.zones = zones
				r.lose(1)
				r.start()
				r.wait(moment)
				r.stop()
				r.start()
				r.wait(5 * time.Minute)
				r.wantMode(heater, "off")
				r.report(heater, house.Power, house.On(true))
				r.wait(time.Hour)
				r.wantMode(heater, "on")
			}, withHeater)
		})
	}
}

func TestAFahrenheitHouseholdKeepsItsTargetWhenItChangesUnit(t *testing.T) {
	bubble(t, "°F", func(r *rig) {
		if got := r.study(); got.GetTarget() != 70 || got.GetUnit() != "°F" {
			r.t.Errorf("got %v, want 70 °F at first", got)
		}
		refused := r.execute(housev1.Channel_CHANNEL_VOICE, action(thermostat, house.TargetTemperature, house.Number(21)))
		if refused[0].GetReason() != "it goes no lower than 50 °F" {
			r.t.Errorf("got %v for 21 °F", refused)
		}
		r.target(72)
		r.wait(2 * time.Minute)
		r.wantSent("climate.study heat", "climate.study 79")

		r.stop()
		r.scale = "°C"
		r.furnish()
		r.report(unit, house.Mode, house.Text("heat"))
		r.start()
		if got := r.wantState("HEATING", ""); got.GetTarget() != 22 {
			r.t.Errorf("got %v, want 22 °C", got)
		}
	}, withUnit)
}

func TestAMistakeInAPolicyIsNamed(t *testing.T) {
	for want, zones := range map[string][]string{
		"there is no such device":    {`study {"climate":{"heaters":["switch.gone"]}}`},
		"reads no temperature":       {`study {"climate":{"sensor":"switch.study","heaters":["switch.study"]}}`},
		"is not a climate device":    {`study {"climate":{"airConditioners":["switch.study"]}}`},
		"is 70 °C; give 10 to 30 °C": {`study {"climate":{"target":70,"heaters":["switch.study"]}}`},
		`"study" already controls`:   {withHeater, `upstairs {"climate":{"heaters":["switch.study"]}}`},
	} {
		bubble(t, "°C", func(r *rig) {
			var messages []string
			for _, verdict := range r.state.Compiled.Now().Verdicts {
				messages = append(messages, verdict.GetMessage())
			}
			if got := strings.Join(messages, "\n"); !strings.Contains(got, want) {
				r.t.Errorf("got %q, want %q", got, want)
			}
		}, zones...)
	}
}

func TestAPersonWhoAnswersEveryCommandAtOnceStillSuspendsControl(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		r.delivering(func(command hass.Command) {
			r.obey(command)
			time.AfterFunc(moment, func() { r.report(unit, house.Mode, house.Text("heat")) })
		})
		r.room(21)
		r.wait(time.Hour)
		r.wantSent("climate.study off", "climate.study off", "climate.study off")
		r.wantState("SUSPENDED", "someone changed Air Conditioner")
	}, withUnit)
}

func TestAThermostatSwitchedOffWhileHomeAssistantIsAwayStopsItsHeaterOnItsReturn(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.heating()
		r.wantMode(heater, "on")
		r.disconnect()
		r.say(thermostat, house.Power, house.On(false))
		r.wait(time.Hour)
		r.connect()
		r.wait(moment)
		r.wantMode(heater, "off")
	}, withHeater)
}

func TestEquipmentThatNeedsATapIsNamed(t *testing.T) {
	bubble(t, "°C", func(r *rig) {
		r.change(heater, func(device *housev1.Device) { house.Capability(device, house.Power).Sensitive = true })
		r.connect()
		if !slices.ContainsFunc(r.state.Compiled.Now().Verdicts, func(v *resourcesv1.Verdict) bool { return v.GetName() == "study" && v.GetReason() == "NeedsTap" }) {
			r.t.Errorf("got %v, want the study to need a tap", r.state.Compiled.Now().Verdicts)
		}
	}, withHeater)
}
