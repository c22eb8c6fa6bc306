package config

import (
	"errors"
	"net"
	"net/netip"
	"strconv"

	"github.com/dowser-search/dowser/internal/outbound"
)

var (
	errNotHostPort = errors.New("must be a host and a port, such as 127.0.0.1:8080 or :8080")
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
