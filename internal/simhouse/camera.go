package simhouse

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const signatureLasts = 30 * time.Second

// signPath answers auth/sign_path, with an address that needs no token for a short while.
func (h *House) signPath(request object) (any, error) {
	path, _ := request["path"].(string)
	if path == "" {
		return nil, fail("invalid_format", "required key not provided @ data['path']")
	}
	return object{"path": path + "?authSig=" + h.signature(path, time.Now().Add(signatureLasts).Unix())}, nil
}

func (h *House) signature(path string, expires int64) string {
	mac := hmac.New(sha256.New, []byte(h.token))
	_, _ = fmt.Fprint(mac, expires, path) // A hash takes everything.
	return fmt.Sprintf("%d.%x", expires, mac.Sum(nil))
}

// serveCamera answers a request for a camera's picture, and reports whether it was one.
func (h *House) serveCamera(w http.ResponseWriter, r *http.Request) bool {
	id, isCamera := strings.CutPrefix(r.URL.Path, "/api/camera_proxy/")
	if !isCamera {
		return false
	}
	signature, now := r.URL.Query().Get("authSig"), time.Now()
	deadline, _, _ := strings.Cut(signature, ".")
	expires, _ := strconv.ParseInt(deadline, 10, 64) // Zero has expired.
	h.mu.Lock()
	known := h.entities[id] != nil
	h.mu.Unlock()
	switch {
	case now.Unix() > expires || !hmac.Equal([]byte(signature), []byte(h.signature(r.URL.Path, expires))):
		http.Error(w, "403: Forbidden", http.StatusForbidden)
	case !known:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", "image/jpeg")
		_ = jpeg.Encode(w, garden(now), &jpeg.Options{Quality: 85}) // The client has left.
	}
	return true
}

type canvas struct{ *image.RGBA }

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func (c canvas) box(x, y, width, height int, hex uint32) {
	draw.Draw(c.RGBA, image.Rect(x, y, x+width, y+height), image.NewUniform(rgb(hex)), image.Point{}, draw.Src)
}

func (c canvas) disc(x, y, radius int, hex uint32) {
	for row := -radius; row <= radius; row++ {
		half := int(math.Round(math.Sqrt(float64(radius*radius - row*row))))
		c.box(x-half, y+row, 2*half, 1, hex)
	}
}

// garden draws a lawn, which a cat crosses once a minute.
func garden(now time.Time) image.Image {
	const width, height = 640, 360
	c := canvas{image.NewRGBA(image.Rect(0, 0, width, height))}
	across := func(period time.Duration) int {
		return int(now.Sub(now.Truncate(period))*(width+160)/period) - 80
	}
	c.box(0, 0, width, height, 0xb5dcf2)
	c.disc(90, 62, 28, 0xffe9a3)
	cloud := across(5 * time.Minute)
	for i, radius := range []int{18, 27, 20} {
		c.disc(cloud+26*i, 88-radius, radius, 0xffffff)
	}
	c.box(0, 220, width, height-220, 0x7fb069)
	c.box(0, 178, width, 7, 0xd9cdb8)
	c.box(0, 208, width, 7, 0xd9cdb8)
	for x := 6; x < width; x += 26 {
		c.box(x, 168, 16, 62, 0xf4ecdc)
		c.disc(x+8, 168, 8, 0xf4ecdc)
	}
	c.box(498, 130, 22, 128, 0x7a5a41)
	c.disc(470, 122, 44, 0x4f8a52)
	c.disc(550, 122, 44, 0x4f8a52)
	c.disc(510, 86, 54, 0x5a9a5c)
	for i, petal := range []uint32{0xe8788a, 0xffd166, 0xffffff, 0xe8788a, 0xb79ced, 0xffd166} {
		c.box(49+34*i, 240, 2, 18, 0x3f7342)
		c.disc(50+34*i, 238, 7, petal)
	}
	const fur = 0x3d3a44
	cat := across(time.Minute)
	c.box(cat, 290, 44, 20, fur)
	c.disc(cat, 300, 10, fur)
	c.disc(cat+48, 288, 13, fur)
	c.box(cat-11, 268, 5, 32, fur)
	for _, x := range []int{38, 52} {
		c.box(cat+x, 271, 6, 10, fur)
	}
	for _, x := range []int{-4, 6, 28, 38} {
		c.box(cat+x, 306, 6, 18, fur)
	}
	return c.RGBA
}
