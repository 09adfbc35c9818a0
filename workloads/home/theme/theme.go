// Package theme holds the design tokens, and judges whether a theme can be read.
package theme

import (
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// builtIn is also compiled into the page, which needs colours before anyone has signed in.
//
//go:embed tokens.json
var builtIn []byte

// minContrast is what WCAG 2 asks of ordinary text at level AA.
const minContrast = 4.5

// textOn pairs each colour of text with a background that it is drawn on.
var textOn = [][2]string{
	{"text", "page"}, {"text", "card"}, {"text", "well"}, {"text", "raised"}, {"text", "warning-well"},
	{"text-soft", "page"}, {"text-soft", "card"}, {"text-soft", "well"},
	{"on-accent", "accent"}, {"good", "card"}, {"bad", "card"},
}

// Tokens returns the built-in tokens with a theme's in their place.
func Tokens(spec v1.ThemeSpec) *panelv1.Tokens {
	tokens := &panelv1.Tokens{}
	_ = json.Unmarshal(builtIn, tokens) // A test reads the same bytes.
	for token, colour := range spec.Light {
		tokens.Light[token] = string(colour)
	}
	for token, colour := range spec.Dark {
		tokens.Dark[token] = string(colour)
	}
	if spec.Radius != nil {
		tokens.Radius = uint32(*spec.Radius)
	}
	return tokens
}

// Illegible names the first text that is too faint on its background, or nothing.
func Illegible(tokens *panelv1.Tokens) string {
	for i, colours := range []map[string]string{tokens.GetLight(), tokens.GetDark()} {
		for _, pair := range textOn {
			text, background := luminance(colours[pair[0]]), luminance(colours[pair[1]])
			if contrast := (max(text, background) + 0.05) / (min(text, background) + 0.05); contrast < minContrast {
				return fmt.Sprintf("in spec.%s, %s on %s has a contrast of %.1f, and needs %.1f to be read; make one lighter or the other darker",
					[]string{"light", "dark"}[i], pair[0], pair[1], math.Floor(contrast*10)/10, minContrast)
			}
		}
	}
	return ""
}

func luminance(colour string) (sum float64) {
	channels, _ := hex.DecodeString(strings.TrimPrefix(colour, "#"))
	for i, weight := range []float64{0.2126, 0.7152, 0.0722}[:min(3, len(channels))] {
		if level := float64(channels[i]) / 255; level <= 0.04045 {
			sum += weight * level / 12.92
		} else {
			sum += weight * math.Pow((level+0.055)/1.055, 2.4)
		}
	}
	return sum
}
