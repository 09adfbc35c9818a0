package entity

import (
	"hash/crc32"
	"math"
	"strconv"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// A nil value is an unknown one throughout.

func toNumber(raw any) *housev1.Value {
	switch raw := raw.(type) {
	case float64:
		return house.Number(raw)
	case string:
		if number, valid := parseNumber(raw); valid {
			return house.Number(number)
		}
	}
	return nil
}

func toText(raw any) *housev1.Value {
	if text, _ := raw.(string); text != "" && text != unknown {
		return house.Text(text)
	}
	return nil
}

func toToggle(raw any) *housev1.Value {
	switch raw {
	case true, on:
		return house.On(true)
	case false, off:
		return house.On(false)
	}
	return nil
}

// notOff is the power of a device whose state names its mode.
func notOff(state string) *housev1.Value {
	if state == unknown {
		return nil
	}
	return house.On(state != off && state != "standby")
}

func mapNumber(value *housev1.Value, convert func(float64) float64) *housev1.Value {
	if value == nil {
		return nil
	}
	return house.Number(convert(value.GetNumber()))
}

func roundTo(number float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(number*scale) / scale
}

func digest(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 16)
}
