package kiosk

import (
	"net/url"
	"strings"
)

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// Address writes a page's address as the browser will, so that the two can be compared.
func Address(page string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimRight(page, "/") + "/")
	if err != nil {
		return nil, err
	}
	address.Host = strings.TrimSuffix(strings.ToLower(address.Host), defaultPorts[address.Scheme])
	return address, nil
}

func origin(page *url.URL) string { return page.Scheme + "://" + page.Host }
