package latest_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"nova.home.arpa/nova/internal/latest"
)

func TestASlowReaderSkipsToTheNewestValue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var value latest.Value[int]
		go func() {
			for n := 1; n <= 5; n++ {
				time.Sleep(time.Second)
				value.Set(n)
			}
		}()
		var seen []int
		for n := range value.All(ctx) {
			seen = append(seen, n)
			time.Sleep(10 * time.Second)
		}
		if want := []int{1, 5}; !slices.Equal(seen, want) {
			t.Errorf("saw %v, want %v", seen, want)
		}
	})
}
