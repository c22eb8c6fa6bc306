package config

import (
	"errors"
	"net/url"
	"strings"

	"github.com/dowser-search/dowser/internal/outbound"
)

// The errors here never quote a URL, since it may hold a password.
var (
	errNotWebURL = errors.New("must be a URL that starts with https:// or http://")
	errNotSecure = errors.New("must start with https://: plain http is allowed only on loopback")
	errNotLink   = errors.New("must start with a scheme such as https://, or with /")
)

// parseWebURL reads an http or https URL. One that carries credentials, its
// own or those that are sent with it, must not cross a network in the clear.
func parseWebURL(raw string, credentials bool) (*url.URL, error) {
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errNotWebURL
	}
	if (credentials || u.User != nil) && u.Scheme == "http" && !outbound.Loopback(u.Hostname()) {
		return nil, errNotSecure
	}
	return u, nil
}

// checkLink checks the start of the links that results will carry, if there is one.
func checkLink(link string) error {
	scheme, _, _ := strings.Cut(link, ":")
	if u, err := url.Parse(scheme + ":"); link == "" || link[0] == '/' || err == nil && u.Scheme != "" && scheme != link {
		return nil
	}
	return errNotLink
}

// origin returns a URL as a browser spells it in the Origin header.
func origin(raw string) (string, error) {
	u, err := url.Parse(strings.ToLower(raw))
	if err != nil || u.Scheme == "" || u.Host == "" || u.User != nil || len(u.Path) > 1 || strings.ContainsAny(raw, "*?#") {
		return "", errors.New("must be a scheme and a host with no path or wildcard, such as https://console.acme.example")
	}
	return u.Scheme + "://" + outbound.CanonicalHost(u), nil
}
