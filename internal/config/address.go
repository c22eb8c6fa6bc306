package config

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/dowser-search/dowser/internal/outbound"
)

// The errors here never quote an address, since it may hold a password.
var (
	errNotHostPort = errors.New("must be a host and a port, such as 127.0.0.1:8080 or :8080")
	errNotWebURL   = errors.New("must be a URL that starts with https:// or http://")
	errNotSecure   = errors.New("must start with https://: plain http is allowed only on loopback")
	errNotLink     = errors.New("must start with a scheme such as https://, or with /")
	errOpenDocs    = errors.New("is not a loopback address, and anyone could read the docs there: add `auth`, or set `docs.public: true`")
)

// ListenOn moves the server to another address, as a flag or the choice of a
// free port does. A public URL that follows the address moves with it.
func (c *Config) ListenOn(address string) error {
	if err := c.checkListen(address); err != nil {
		return err
	}
	if c.PublicURL == listenURL(c.Listen) {
		c.PublicURL = listenURL(address)
	}
	c.Listen = address
	return nil
}

func (c *Config) checkListen(address string) error {
	host, err := hostOf(address)
	if err == nil && len(c.Auth) == 0 && !c.Docs.Public && !outbound.Loopback(host) {
		return errOpenDocs
	}
	return err
}

func hostOf(address string) (string, error) {
	host, port, _ := net.SplitHostPort(address) // An error leaves no port.
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", errNotHostPort
	}
	return host, nil
}

// listenURL is the default public URL. No client can call "every interface", so that becomes localhost.
func listenURL(address string) string {
	host, port, _ := net.SplitHostPort(address)
	if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port)
}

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
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, usualPort), nil
}
