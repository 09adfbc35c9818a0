package ffmpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/abema/go-mp4"
)

// maxBoxBytes keeps a segment within a message between workloads.
const maxBoxBytes = 48 << 20

var errCodec = errors.New("its video is neither H.264 nor H.265, so choose an encoding other than copy")

// Fragment is an MP4 file that starts with a key frame, at time zero.
type Fragment struct {
	Video    []byte
	Duration time.Duration
}

// split cuts a fragmented MP4 stream into files, until it ends. A piece that was cut short is dropped.
func split(stream io.Reader, receive func(Fragment)) error {
	var header, index []byte
	var timescale uint32
	for {
		box, err := readBox(stream)
		if box == nil {
			return err
		}
		switch string(box[4:8]) {
		case "ftyp":
			header = box
		case "moov":
			header = append(header, box...)
			if _, err := MediaType(header); err != nil {
				return Hopeless{err}
			}
			if media, found := find[*mp4.Mdhd](header, "moov", "trak", "mdia", "mdhd"); found {
				timescale = media.Timescale
			}
		case "moof":
			index = box
		case "mdat":
			ticks, understood := rewind(index)
			if !understood || timescale == 0 {
				return errors.New("its FFmpeg wrote video that Nova cannot read")
			}
			if duration := time.Duration(float64(ticks) / float64(timescale) * float64(time.Second)); duration >= time.Millisecond {
				receive(Fragment{Video: slices.Concat(header, index, box), Duration: duration})
			}
		}
	}
}

// readBox returns nothing at the stream's end.
func readBox(stream io.Reader) ([]byte, error) {
	box := make([]byte, 8)
	if _, err := io.ReadFull(stream, box); err != nil {
		return nil, nil //nolint:nilerr // How FFmpeg ended says more.
	}
	size := int(binary.BigEndian.Uint32(box))
	if size < len(box) || size > maxBoxBytes {
		return nil, errors.New("its key frames are too far apart")
	}
	box = slices.Grow(box, size)[:size]
	if _, err := io.ReadFull(stream, box[8:]); err != nil {
		return nil, nil //nolint:nilerr // As above.
	}
	return box, nil
}

// rewind moves a fragment to time zero, and returns its length in ticks.
func rewind(index []byte) (ticks uint64, understood bool) {
	track, hasTrack := find[*mp4.Tfhd](index, "moof", "traf", "tfhd")
	start := findAll(index, "moof", "traf", "tfdt")
	if !hasTrack || len(start) != 1 {
		return 0, false
	}
	const versionAndFlags, ownDurations = 4, 0x100
	at := start[0].Info
	clear(index[at.Offset+at.HeaderSize+versionAndFlags : at.Offset+at.Size])
	for _, box := range findAll(index, "moof", "traf", "trun") {
		run := box.Payload.(*mp4.Trun)
		if !run.CheckFlag(ownDurations) {
			ticks += uint64(run.SampleCount) * uint64(track.DefaultSampleDuration)
		}
		for _, sample := range run.Entries {
			ticks += uint64(sample.SampleDuration)
		}
	}
	return ticks, true
}

// MediaType names a file's format and codec, as a browser wants them.
func MediaType(video []byte) (string, error) {
	descriptions := []string{"moov", "trak", "mdia", "minf", "stbl", "stsd"}
	if avc, found := find[*mp4.AVCDecoderConfiguration](video, slices.Concat(descriptions, []string{"avc1", "avcC"})...); found {
		return fmt.Sprintf(`video/mp4; codecs="avc1.%02x%02x%02x"`, avc.Profile, avc.ProfileCompatibility, avc.Level), nil
	}
	if hevc, found := find[*mp4.HvcC](video, slices.Concat(descriptions, []string{"hev1", "hvcC"})...); found {
		return fmt.Sprintf(`video/mp4; codecs="hev1.%d.%x.L%d.B0"`, hevc.GeneralProfileIdc, 1<<hevc.GeneralProfileIdc, hevc.GeneralLevelIdc), nil
	}
	return "", errCodec
}

func findAll(file []byte, path ...string) []*mp4.BoxInfoWithPayload {
	var types mp4.BoxPath
	for _, name := range path {
		types = append(types, mp4.StrToBoxType(name))
	}
	boxes, _ := mp4.ExtractBoxWithPayload(bytes.NewReader(file), nil, types) // A box that cannot be read is not found.
	return boxes
}

func find[Box mp4.IBox](file []byte, path ...string) (box Box, found bool) {
	if boxes := findAll(file, path...); len(boxes) > 0 {
		box, found = boxes[0].Payload.(Box)
	}
	return box, found
}
