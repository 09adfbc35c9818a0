package house

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// colorTolerance allows for a lamp's gamut and for Home Assistant's round trip through hue and saturation.
const colorTolerance = 30

// Watts gives each unit of power in watts.
var Watts = map[string]float64{"mW": 1e-3, "W": 1, "kW": 1e3, "MW": 1e6}

// On is a toggle's value.
func On(on bool) *housev1.Value { return &housev1.Value{Kind: &housev1.Value_On{On: on}} }

// Number is a range's value.
func Number(number float64) *housev1.Value {
	return &housev1.Value{Kind: &housev1.Value_Number{Number: number}}
}

// Text is a choice's value or a command's argument.
func Text(text string) *housev1.Value { return &housev1.Value{Kind: &housev1.Value_Text{Text: text}} }

// RGB is a colour's value.
func RGB(red, green, blue uint8) *housev1.Value {
	color := &housev1.Color{Red: uint32(red), Green: uint32(green), Blue: uint32(blue)}
	return &housev1.Value{Kind: &housev1.Value_Color{Color: color}}
}

// Capability returns nil when the device lacks it.
func Capability(device *housev1.Device, name string) *housev1.Capability {
	for _, capability := range device.GetCapabilities() {
		if capability.GetName() == name {
			return capability
		}
	}
	return nil
}

// TapWindow is how long words wait for a tap.
const TapWindow = time.Minute

// NeedsTap reports whether setting the capability to the value is sensitive.
func NeedsTap(capability *housev1.Capability, value *housev1.Value) bool {
	return capability.GetSensitive() && !slices.ContainsFunc(capability.GetSafeValues(), func(safe *housev1.Value) bool { return proto.Equal(safe, value) })
}

// Holds reports whether the capability's value is the wanted one, within its tolerance. An unknown
// value holds nothing.
func Holds(capability *housev1.Capability, wanted *housev1.Value) bool {
	switch have := capability.GetValue().GetKind().(type) {
	case nil:
		return false
	case *housev1.Value_Number:
		_, isNumber := wanted.GetKind().(*housev1.Value_Number)
		return isNumber && math.Abs(have.Number-wanted.GetNumber()) <= capability.GetTolerance()+1e-9
	case *housev1.Value_Color:
		return wanted.GetColor() != nil && sameHue(have.Color, wanted.GetColor())
	default:
		return proto.Equal(capability.GetValue(), wanted)
	}
}

func sameHue(a, b *housev1.Color) bool {
	x, y := atFullBrightness(a), atFullBrightness(b)
	return max(math.Abs(x[0]-y[0]), math.Abs(x[1]-y[1]), math.Abs(x[2]-y[2])) <= colorTolerance
}

func atFullBrightness(c *housev1.Color) [3]float64 {
	scale := 255 / float64(max(c.GetRed(), c.GetGreen(), c.GetBlue(), 1))
	return [3]float64{float64(c.GetRed()) * scale, float64(c.GetGreen()) * scale, float64(c.GetBlue()) * scale}
}

// Format writes a value for a log or a terminal.
func Format(value *housev1.Value) string {
	switch kind := value.GetKind().(type) {
	case *housev1.Value_On:
		if kind.On {
			return "on"
		}
		return "off"
	case *housev1.Value_Number:
		return strconv.FormatFloat(math.Round(kind.Number*100)/100, 'f', -1, 64)
	case *housev1.Value_Text:
		return kind.Text
	case *housev1.Value_Color:
		return fmt.Sprintf("#%02x%02x%02x", kind.Color.GetRed(), kind.Color.GetGreen(), kind.Color.GetBlue())
	default:
		return ""
	}
}
