package sound

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

static void say_nothing(const char *file, int line, const char *function, int error, const char *format, ...) {}

static void reset_alsa(void) {
	// The handle is never closed: the library would leak its configuration at every unloading.
	void *alsa = dlopen("libasound.so.2", RTLD_NOW);
	if (!alsa) return;
	((int (*)(void *))dlsym(alsa, "snd_lib_error_set_handler"))(say_nothing);
	((int (*)(void))dlsym(alsa, "snd_config_update_free_global"))();
}
*/
import "C"

import (
	"os"
	"path/filepath"
	"sync"
)

// resetLibrary comes before each attempt. It makes ALSA forget the cards that it has seen, and keeps
// either library from printing its own lines at every retry.
func (b Backend) resetLibrary() {
	// ALSA too may lead to a sound server.
	quietenPulse()
	if b == ALSA {
		C.reset_alsa()
	}
}

// quietenPulse gives libpulse a blank cookie where it could not save one of its own. A server admits
// its own user whatever the cookie.
var quietenPulse = sync.OnceFunc(func() {
	config, err := os.UserConfigDir()
	if err == nil {
		err = os.MkdirAll(filepath.Join(config, "pulse"), 0o700)
	}
	if err != nil && os.Getenv("PULSE_COOKIE") == "" {
		_ = os.Setenv("PULSE_COOKIE", "/dev/zero")
	}
})
