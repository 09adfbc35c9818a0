package simhouse

import "strings"

const library = "library://"

func playerOn(_ *House, e *entity, _ Attributes) error {
	if e.State == off || e.State == "standby" {
		e.State = on
	}
	return nil
}

func setVolume(_ *House, e *entity, data Attributes) error {
	volume, err := between(data, "volume_level", 0, 1)
	if err == nil {
		e.Attributes["volume_level"] = volume
	}
	return err
}

// skip counts in media_track.
func skip(tracks float64) effect {
	return func(_ *House, e *entity, _ Attributes) error {
		e.Attributes["media_track"] = e.number("media_track") + tracks
		return nil
	}
}

// search finds whatever is asked for: the simulated library holds every title.
func search(players []*entity, data Attributes) object {
	title, _ := data["search_query"].(string)
	response := object{}
	for _, e := range players {
		response[e.EntityID] = object{"result": []object{{
			"title": title, "media_class": "track", "media_content_type": "music", "media_content_id": library + title, "can_play": true,
		}}}
	}
	return response
}

func playMedia(_ *House, e *entity, data Attributes) error {
	id, err := field[string](data, "media_content_id")
	if err != nil {
		return err
	}
	e.State = "playing"
	e.Attributes["media_content_id"], e.Attributes["media_title"] = id, strings.TrimPrefix(id, library)
	delete(e.Attributes, "media_artist")
	return nil
}
