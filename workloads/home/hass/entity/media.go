package entity

import (
	"fmt"
	"math"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	mediaVolume   = 4
	mediaMute     = 8
	mediaPrevious = 16
	mediaNext     = 32
	mediaOn       = 128
	mediaOff      = 256
	mediaPlay     = 512
	mediaSource   = 2048
	mediaSearch   = 4194304
)

// volumeTolerance allows for a receiver's own scale, and still tells one percent from the next.
const volumeTolerance = 0.9

var playbacks = []option{{"playing", "media_play", 16384}, {"paused", "media_pause", 1}, {"stopped", "media_stop", 4096}}

func mediaPlayer(d *description) {
	if d.supports(mediaOn | mediaOff) {
		d.toggle(house.Power, notOff(d.State), either(d.given(mediaOn, "turn_on"), d.given(mediaOff, "turn_off")))
	}
	d.moving = d.State == "buffering"
	d.stateChoice(house.Playback, playback(d.State), playbacks)
	if d.supports(mediaVolume) {
		volume := mapNumber(d.number("volume_level"), func(level float64) float64 { return math.Round(level*1000) / 10 })
		d.percent(house.Volume, volume, volumeTolerance, func(level float64) Call { return callWith("volume_set", "volume_level", level/100) })
	}
	if d.supports(mediaMute) {
		d.toggle(house.Muted, toToggle(d.Attributes["is_volume_muted"]), passing[bool]("volume_mute", "is_volume_muted"))
	}
	if d.supports(mediaSource) {
		d.listed(house.Source, "source", "source_list", "select_source")
	}
	d.reading(house.MediaTitle, toText(d.Attributes["media_title"]), "")
	d.reading(house.MediaArtist, toText(d.Attributes["media_artist"]), "")

	// The id of a stream can hold a credential, so the mark is only a digest of it.
	track := digest(fmt.Sprint(d.Attributes["media_content_id"], d.Attributes["media_title"], d.Attributes["media_track"]))
	loaded := d.has("media_content_id") || d.has("media_title") || d.has("media_track")
	if d.supports(mediaNext) {
		d.command(house.Next, d.markWhen(loaded, house.Next, track), call("media_next_track"))
	}
	if d.supports(mediaPrevious) {
		d.command(house.Previous, d.markWhen(loaded, house.Previous, track), call("media_previous_track"))
	}
	if d.supports(mediaPlay) && d.supports(mediaSearch) {
		mark := d.markWhen(d.State == "playing", house.PlayMedia, track+d.Changed.String())
		d.textCommand(house.PlayMedia, mark, func(name string) Call { return Call{Service: "play_media", Lookup: FindMedia, Text: name} })
	}
}

func playback(state string) *housev1.Value {
	switch state {
	case "playing", "paused":
		return house.Text(state)
	case "idle", "standby", on, off:
		return house.Text("stopped")
	}
	return nil
}
