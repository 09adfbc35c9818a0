package ffmpeg

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	v1 "nova.home.arpa/nova/api/v1"
)

// plainAddress leaves out whatever could end a quoted word or a line of the script.
var plainAddress = regexp.MustCompile(`^rtsps?://[\[A-Za-z0-9][-._~/?&=%+,;:\[\]A-Za-z0-9]*$`)

// maxCredentials is the room that FFmpeg has for "user:password", beyond which it cuts them short.
const maxCredentials = 127

// script is what FFmpeg's concat demuxer reads from standard input. Unlike an argument, it shows
// in no list of processes.
func (j Job) script() (string, error) {
	if !plainAddress.MatchString(j.URL) {
		return "", Hopeless{errors.New("its address is not a plain rtsp:// or rtsps:// one")}
	}
	address := j.URL
	if j.Username != "" {
		credentials := escape(j.Username) + ":" + escape(j.Password)
		if len(credentials) > maxCredentials {
			return "", Hopeless{errors.New("its user name and password are too long for FFmpeg")}
		}
		address = strings.Replace(address, "://", "://"+credentials+"@", 1)
	}
	return fmt.Sprintf("ffconcat version 1.0\nfile '%s'\noption rtsp_transport tcp\noption allowed_media_types video\n"+
		"option analyzeduration 1000000\n", address), nil
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// arguments hold no text from a manifest. FFmpeg may open no file as input, and writes only to pipes.
func (j Job) arguments() []string {
	words := strings.Fields
	encoding := j.Encoding
	if j.Stills != nil && encoding == v1.EncodingCopy {
		encoding = v1.EncodingSoftware
	}
	const (
		fit = "-vf scale='min(1920,trunc(iw/2)*2)':-2"
		// A segment can start only at a key frame.
		keyFrames = " -bf 0 -fps_mode vfr -force_key_frames expr:if(isnan(prev_forced_t),1,gte(t,prev_forced_t+2))"
	)
	var decode, encode string
	switch encoding {
	case v1.EncodingSoftware:
		encode = fit + ",format=yuv420p -c:v libx264 -preset veryfast -tune zerolatency -crf 26" + keyFrames
	case v1.EncodingNVENC:
		encode = fit + ",format=yuv420p -c:v h264_nvenc -preset p4 -tune ll -delay 0 -forced-idr 1 -rc vbr -cq 28 -b:v 0" + keyFrames
	case v1.EncodingVAAPI:
		decode = "-vaapi_device /dev/dri/renderD128"
		encode = fit + ",format=nv12,hwupload -c:v h264_vaapi -qp 26" + keyFrames
	default:
		// Only the stills need decoding.
		decode, encode = "-skip_frame nokey -threads 1", "-c:v copy"
	}
	input := "-protocol_whitelist pipe,tcp,tls,rtp -analyzeduration 1000000 -f concat -safe 0"
	stills := "-map 0:v:0 -vf select='isnan(prev_selected_t)+gte(t-prev_selected_t,0.9)',scale='min(960,iw)':-2,format=yuvj420p " +
		"-fps_mode vfr -threads 1 -q:v 5 -flush_packets 1 -f mpjpeg pipe:3"
	if j.Stills != nil {
		format := "jpeg_pipe"
		if j.First.GetMediaType() == "image/png" {
			format = "png_pipe"
		}
		input, stills = fmt.Sprintf("-protocol_whitelist pipe -probesize 32 -fpsprobesize 0 -threads 1 -framerate %d -f %s", stillRate, format), ""
	}
	return slices.Concat(words("-nostdin -hide_banner -loglevel error"), words(decode), words(input), words("-i pipe:0 -map 0:v:0 -map_metadata -1"), words(encode),
		// Under two seconds, so that a key frame which comes a little early still starts a segment.
		words("-movflags empty_moov+delay_moov+default_base_moof+frag_keyframe+skip_trailer -use_editlist 0 -min_frag_duration 1500000 -flush_packets 1 -f mp4 pipe:1"),
		words(stills))
}
