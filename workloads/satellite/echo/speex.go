package echo

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>

enum { SET_SAMPLING_RATE = 24, RESAMPLER_QUALITY = 5 };

static void *(*echo_init)(int frame, int taps);
static int (*echo_ctl)(void *state, int request, void *value);
static void (*echo_cancel)(void *state, const int16_t *heard, const int16_t *played, int16_t *out);
static void (*echo_destroy)(void *state);
static void *(*resampler_init)(uint32_t channels, uint32_t from, uint32_t to, int quality, int *error);
static int (*resampler_process)(void *state, uint32_t channel, const int16_t *in, uint32_t *in_length, int16_t *out, uint32_t *out_length);
static void (*resampler_destroy)(void *state);

static int load_speex(void) {
	void *speex = dlopen("libspeexdsp.so.1", RTLD_NOW);
	return speex &&
		(echo_init = dlsym(speex, "speex_echo_state_init")) &&
		(echo_ctl = dlsym(speex, "speex_echo_ctl")) &&
		(echo_cancel = dlsym(speex, "speex_echo_cancellation")) &&
		(echo_destroy = dlsym(speex, "speex_echo_state_destroy")) &&
		(resampler_init = dlsym(speex, "speex_resampler_init")) &&
		(resampler_process = dlsym(speex, "speex_resampler_process_int")) &&
		(resampler_destroy = dlsym(speex, "speex_resampler_destroy"));
}

static void *new_filter(int frame, int taps, int rate) {
	void *state = echo_init(frame, taps);
	echo_ctl(state, SET_SAMPLING_RATE, &rate);
	return state;
}

static void run_filter(void *state, const int16_t *heard, const int16_t *played, int16_t *out) { echo_cancel(state, heard, played, out); }

static void *new_resampler(uint32_t from, uint32_t to) { return resampler_init(1, from, to, RESAMPLER_QUALITY, 0); }

static uint32_t run_resampler(void *state, const int16_t *in, uint32_t length, int16_t *out, uint32_t room) {
	resampler_process(state, 0, in, &length, out, &room);
	return room;
}

static void free_states(void *filter, void *resampler) {
	echo_destroy(filter);
	resampler_destroy(resampler);
}
*/
import "C"

import (
	"errors"
	"sync"
	"unsafe"

	"nova.home.arpa/nova/internal/audio"
)

// Available says why echo cannot be cancelled on this host, if it cannot. The library is loaded at run
// time, so building needs no headers.
var Available = sync.OnceValue(func() error {
	if C.load_speex() == 0 {
		return errors.New("SpeexDSP could not be loaded: install libspeexdsp1")
	}
	return nil
})

// speex is SpeexDSP's adaptive filter and its resampler, which may run on different threads.
type speex struct{ filter, resampler unsafe.Pointer }

func newSpeex(playedRate int) speex {
	return speex{C.new_filter(frame, taps, audio.Rate), C.new_resampler(C.uint32_t(playedRate), audio.Rate)}
}

func (s speex) free() { C.free_states(s.filter, s.resampler) }

// subtract takes one frame of each, and learns from them.
func (s speex) subtract(heard, played []int16) []int16 {
	out := make([]int16, frame)
	C.run_filter(s.filter, first(heard), first(played), first(out))
	return out
}

// downsample continues from its last call.
func (s speex) downsample(samples []int16) []int16 {
	out := make([]int16, len(samples))
	return out[:C.run_resampler(s.resampler, first(samples), C.uint32_t(len(samples)), first(out), C.uint32_t(len(out)))]
}

func first(samples []int16) *C.int16_t { return (*C.int16_t)(unsafe.SliceData(samples)) }
